import gzip
import random

from tests.support.records import traceback
from tests.web.receiving.support import SOURCES, assert_has_the_incident, texts

ROUTE = "/api/v1/ingest/text"
LOG = "".join(f"2026-03-14 12:00:0{second} ERROR request failed\n{traceback()}" for second in range(3))


def post(site, body, **parameters):
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    return site.http.post(ROUTE, content=body, params=parameters, headers=as_curl)


def test_a_whole_log_is_stored_once_however_it_was_saved(site):
    saved = {
        "plain": LOG.encode(),
        "bom": LOG.encode("utf-8-sig"),
        "wide": LOG.replace("\n", "\r\n").encode("utf-16"),
        "packed": gzip.compress(LOG.encode()),
        "unended": LOG.encode()[:-1],
    }
    for name, body in saved.items():
        assert [post(site, body, namespace=name, pod="vision-0").json()["stored"] for _ in range(2)] == [21, 0]
        assert texts(site, namespace=name) == LOG.splitlines()
        (incident,) = site.incidents(namespace=name)
        assert (incident["workload"], incident["cause"]["id"], incident["count"]) == (
            "vision",
            "deps.module-missing",
            3,
        )


def test_parts_in_any_order_give_what_the_whole_log_gives(site):
    post(site, LOG, workload="whole")
    lines = LOG.splitlines(keepends=True)
    parts = [(len("".join(lines[:start])), "".join(lines[start : start + 2])) for start in range(0, len(lines), 2)] * 2
    random.Random(4).shuffle(parts)
    for offset, text in parts:
        assert post(site, text, workload="parts", run="one", offset=offset).status_code == 200
        site.settle()
    assert texts(site, workload="parts") == LOG.splitlines()
    whole, parted = (site.incidents(workload=name) for name in ("whole", "parts"))
    keys = ("fingerprint", "count", "first_seen", "last_seen", "title")
    assert [[each[key] for key in keys] for each in parted] == [[each[key] for key in keys] for each in whole] != []


def test_the_same_line_at_another_offset_or_in_another_run_is_new(site):
    for run, offset in [("a", 0), ("a", 5), ("b", 0), ("a", 5)]:
        post(site, "tick\n", run=run, offset=offset)
    assert texts(site) == ["tick"] * 3


def test_a_container_runtime_file_is_read(site):
    source = SOURCES["trainer-run0"]
    post(site, source.path.read_bytes(), pod=source.pod)
    assert_has_the_incident(site, source)


def test_what_is_no_log_is_refused_but_noise_within_one_is_not(site):
    assert "offset needs run" in post(site, "a\n", offset=3).json()["detail"]
    assert "zip archive" in post(site, b"PK\x03\x04abc").json()["detail"]
    assert "binary data" in post(site, b"\x01\x02" * 50, run="a", offset=0).json()["detail"]
    post(site, b"\x01\x02" * 50 + b"\nafter\n", run="a", offset=9)
    assert texts(site) == ["\ufffd" * 100, "after"]
