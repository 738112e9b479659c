import gzip
import json
import re
from datetime import datetime

import cramjam
import msgpack
import pytest

from ingest import compression
from ingest.collectors import fluent_bit
from tests.support.records import NOON, records
from tests.web.receiving.support import CAPTURES, SOURCES, assert_has_the_incident, logged, replay, texts

ROUTE = "/api/v1/ingest/fluent-bit"
NAMES = sorted(path.stem for path in CAPTURES.glob("http-*.bin"))


def comparable(text, name):
    if text.startswith("{") and "mergelog" in name:
        # Merge_Log has taken the line apart, and mixed these keys with Fluent Bit's own.
        return {
            key: value for key, value in json.loads(text).items() if key not in ("time", "date", "stream", "kubernetes")
        }
    # In JSON, Fluent Bit writes each byte that is not UTF-8 as a private-use character.
    return re.sub("[\ufffd\ue080-\ue0ff]+", "\ufffd", text)


def test_every_capture_is_stored_once_as_it_was_logged(site, subtests):
    assert len(NAMES) == 33
    for name in NAMES:
        with subtests.test(name):
            source = SOURCES[name.partition(".")[2]]
            expected, route = logged(source), f"{ROUTE}?cluster={name}"
            assert replay(site, name, route).json() == {"stored": len(expected), "duplicates": 0, "dropped": 0}
            assert replay(site, name, route).json() == {"stored": 0, "duplicates": len(expected), "dropped": 0}
            lines = site.lines(cluster=name)
            assert [comparable(line["text"], name) for line in lines] == [
                comparable(text, name) for *_, text in expected
            ]
            names = {(line["namespace"], line["workload"], line["pod"], line["container"]) for line in lines}
            assert names == {(source.namespace, source.workload, source.pod, source.workload)}
            for line, (time, stream, text) in zip(lines, expected, strict=True):
                # The multiline filter keeps only the time of a traceback's first line.
                slack = 0.02 if "multiline" in name and text.startswith(" ") else 2e-6
                assert abs((datetime.fromisoformat(line["time"]) - time).total_seconds()) <= slack
                is_overwritten = name == "http-json-mergelog.trainer-run1" and "app-stream" in text
                assert line["stream"] == (None if is_overwritten else stream)
            assert_has_the_incident(site, source, cluster=name)


@pytest.mark.parametrize("name", ["http-json.api", "http-json_lines.api", "http-msgpack.trainer-run0", "http-json.web"])
def test_ordinary_batches_are_read_the_quick_way(name, monkeypatch):
    monkeypatch.delattr(fluent_bit, "read_records")
    (chunk,) = fluent_bit.read_batch((CAPTURES / f"{name}.bin").read_bytes(), tag="", cluster="a", received=1)
    assert chunk.count == len(logged(SOURCES[name.partition(".")[2]]))


def test_an_event_that_is_sent_again_adds_only_its_rise(site):
    assert replay(site, "events-db-http-json").json()["stored"] == 2
    assert [(each["cause"]["id"], each["count"]) for each in site.incidents()] == [("k8s.crash-loop", 1)]
    assert replay(site, "events-http-json").json()["stored"] == 2
    assert replay(site, "events-http-json").json()["stored"] == 0
    (incident,) = site.incidents()
    assert (incident["namespace"], incident["workload"], incident["count"]) == ("ml", "trainer", 3)


def test_a_line_that_was_logged_twice_is_stored_twice(site):
    site.send(["tick", "tick"], step=0)
    site.send(["tick", "tick"], step=0, start=NOON + 1)
    for offset in (0, 5):
        site.http.post(ROUTE, json=[records("tick", start=NOON + 2)[0] | {"offset": offset}])
    site.send(["KeyError: 'a'", "KeyError: 'a'"], start=NOON + 3)
    assert texts(site) == ["tick"] * 6 + ["KeyError: 'a'"] * 2


def test_a_body_that_cannot_be_decoded_is_refused_with_the_cause(site):
    packed, text = ((CAPTURES / f"http-{kind}.api.bin").read_bytes() for kind in ("msgpack", "json"))
    for body, encoding, cause in [
        (b"plain words", "", "neither JSON nor msgpack"),
        (text[:-20], "", "neither JSON nor msgpack"),
        (msgpack.packb([1, {"log": "a"}]) + b"\xc1", "", "not valid msgpack"),
        (packed[:-20], "", "not valid msgpack"),
        ((CAPTURES / "http-msgpack.trainer-run0.bin").read_bytes()[:-20], "", "not valid msgpack"),
        (b"[" * 100_000, "", "nested too deeply"),
        (gzip.compress(text), "", "gzip"),
        (gzip.compress(text)[:-9], "gzip", "not valid gzip"),
        (bytes(cramjam.zstd.compress(text))[:-9], "zstd", "not valid zstd"),
        (text, "zstd", "not valid zstd"),
        (text, "snappy", "not valid snappy"),
        (text, "br", "'br' is not supported"),
    ]:
        reply = site.http.post(ROUTE, content=body, headers={"Content-Encoding": encoding})
        assert (reply.status_code, cause in reply.json().get("detail", "")) == (400, True), reply.text
    assert site.lines() == []


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("zstd", cramjam.zstd.compress),
        ("snappy", cramjam.snappy.compress),
        ("snappy", cramjam.snappy.compress_raw),
    ],
)
def test_a_body_is_unpacked_up_to_the_limit_and_no_further(encoding, pack):
    body = b"x" * 5 * 2**20
    assert compression.decompress(bytes(pack(body)), encoding, limit=len(body)) == body
    for larger in (body + b"x", body * 2, bytes(2 * len(body))):
        with pytest.raises(compression.TooLarge):
            compression.decompress(bytes(pack(larger)), encoding, limit=len(body))


def test_odd_records_are_kept_as_text(site):
    good = json.dumps(records("good")[0])
    odd = ['{"log": 7}', '"words"', "null", '{"message": "said"}', '{"log": "\\ud800", "date": 1e999, "offset": -1}']
    odd += ['{"log": "x", "kubernetes": {"pod_name": "p\\u0000", "labels": 3}, "stream": []}', f'{{"n": {"9" * 5000}}}']
    odd += ['{"file": "app.py", "source": "db", "msg": "kept"}']
    assert site.http.post(ROUTE, content=f"[{','.join([good, *odd])}]").json()["stored"] == 9
    entries = [[NOON, {"log": b"\xff bytes"}], [None, {1: msgpack.ExtType(5, b"x"), (1, 2): 3}], 17]
    assert site.http.post(ROUTE, content=b"".join(map(msgpack.packb, entries))).json()["stored"] == 3
    kept = {"good", '{"log": 7}', "words", "null", "said", "\ufffd", "x", "\ufffd bytes", "17"}
    assert {*kept, '{"file": "app.py", "source": "db", "msg": "kept"}'} < set(texts(site))


def test_empty_batches_and_group_marks_store_nothing(site):
    mark = msgpack.packb([[msgpack.ExtType(0, b"\xff\xff\xff\xff\0\0\0\0"), {"schema": "otlp"}], {"resource": {}}])
    for body in (b"", b"[]", b" \n", mark):
        assert site.http.post(ROUTE, content=body).json()["stored"] == 0


def test_records_from_outside_kubernetes_are_named_by_container_node_or_tag(site):
    for tag, record in [
        ("0123abcd", {"log": "a", "container_id": "0123abcd" * 8, "container_name": "/triton", "source": "stderr"}),
        ("kernel.gpu-7", {"MESSAGE": "b"}),
        ("torchserve", {"log": "c"}),
    ]:
        site.http.post(ROUTE, json=[record | {"date": NOON}], headers={"X-Fluent-Tag": tag})
    site.settle()
    named = {line["text"]: line["workload"] for line in site.lines()}
    assert named == {"a": "triton", "b": "node/gpu-7", "c": "torchserve"}
