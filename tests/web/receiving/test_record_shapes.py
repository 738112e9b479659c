"""Vector's and Fluentd's records, and those that nobody knows."""

import json

import pytest

from tests.support.records import NOON
from tests.support.shippers import RECORDS, Line, fluentd_record, vector_record
from tests.web.dashboard.support import page, words
from tests.web.receiving.support import texts

LINE = Line(int(NOON) * 10**9 + 250_000_000, "ModuleNotFoundError: No module named 'cv2'")


def send(site, *records):
    assert site.http.post(RECORDS, json=records).status_code == 200


def test_vectors_pod_metadata_reaches_the_incident(site):
    send(site, vector_record(LINE))
    (incident,) = site.incidents()
    assert (incident["namespace"], incident["workload"], incident["nodes"]) == ("ml", "vision", ["node-1"])
    assert incident["first_seen"] == "2026-03-14T12:00:00.250000Z"


@pytest.mark.parametrize(
    ("source", "workload"),
    [
        ({"source_type": "file", "file": "/srv/logs/ranker.log", "host": "gpu-1"}, "ranker"),
        ({"source_type": "docker_logs", "container_id": "ab", "container_name": "api", "image": "api:1"}, "api"),
    ],
)
def test_vectors_other_sources_are_read(site, source, workload):
    send(site, source | {"message": "hello", "timestamp": LINE.time})
    assert [(line["text"], line["time"]) for line in site.lines(workload=workload)] == [
        ("hello", "2026-03-14T12:00:00.250000Z")
    ]


@pytest.mark.parametrize("record", [vector_record(LINE), fluentd_record(LINE) | {"@timestamp": LINE.time, "tag": "a"}])
def test_keys_that_a_transform_took_from_the_line_are_kept(site, record):
    send(site, record | {"level": "error"})
    (line,) = site.lines(namespace="ml")
    assert json.loads(line["text"]) == {"message": LINE.text, "level": "error"}
    assert line["time"] == "2026-03-14T12:00:00.250000Z"


def test_the_pieces_that_a_cri_parser_left_in_a_batch_are_joined_before_masking(site):
    pieces = [("prompt: 'my ", "stderr", "P"), ("ready", "stdout", "F"), ("diagnosis', n=1", "stderr", "F")]
    send(site, *(fluentd_record(Line(0, text, stream)) | {"logtag": flag} for text, stream, flag in pieces))
    assert sorted(texts(site)) == ["prompt: '[masked]', n=1", "ready"]


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"payload": "hello", "origin": "gpu-1"}, "no log or message among the keys: payload, origin"),
        ({"message": "hello", "kubernetes": {"pod": {"name": "a"}, "namespace": "ml"}}, "kubernetes: pod, namespace"),
    ],
)
def test_a_record_of_unknown_shape_is_kept_and_shown_once(site, record, said):
    for _ in range(2):
        send(site, record | {"date": NOON + 0.5}, {"log": "fine", "date": NOON + 0.6})
    assert "hello" in texts(site)[0]
    shown = words(page(site, "/workloads"))
    assert "1 line of an unknown shape" in shown and said in shown
    assert [(each["reason"], each["count"], each["unit"]) for each in site.get("status")["turned_away"]] == [
        ("unknown_shape", 1, "lines")
    ]
