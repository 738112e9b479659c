import gzip
import itertools
import zlib

import cramjam
import pytest
import sqlalchemy as sa

from ingest.limits import MAX_BODY_BYTES, MAX_LINE_BYTES
from tests.support.records import NOON, records, traceback

ROUTES = ["/api/v1/ingest/fluent-bit", "/api/v1/ingest/text", "/api/v1/ingest/kubernetes", "/api/v1/diagnose"]


@pytest.fixture(scope="module")
def bombs():
    plain = b" " * (MAX_BODY_BYTES + 1)
    return {
        "gzip": gzip.compress(plain, 1),
        "deflate": zlib.compress(plain, 1),
        "zstd": bytes(cramjam.zstd.compress(plain)),
        "snappy": bytes(cramjam.snappy.compress_raw(plain)),
    }


@pytest.mark.parametrize("route", ROUTES)
def test_a_compression_bomb_is_refused(site, bombs, route):
    for encoding, body in bombs.items():
        reply = site.http.post(route, content=body, headers={"Content-Encoding": encoding})
        assert (reply.status_code, "64 MiB" in reply.json()["detail"]) == (413, True)


def test_a_gzipped_file_that_is_a_bomb_is_refused(site, bombs):
    assert site.http.post("/api/v1/ingest/text", content=bombs["gzip"]).status_code == 413
    assert site.get("status")["lines_stored"] == 0


def test_a_body_past_the_limit_is_refused(site):
    assert (
        site.http.post(ROUTES[0], content=b"x", headers={"Content-Length": str(MAX_BODY_BYTES + 1)}).status_code == 413
    )
    assert site.http.patch("/api/v1/incidents/1", content=iter([b" " * 2**20] * 2)).status_code == 413


@pytest.mark.parametrize("body", [b"[" * 200_000, b'{"a":' * 200_000, b"\x91" * 200_000])
def test_deep_nesting_is_refused(site, body):
    for route in (ROUTES[0], ROUTES[2]):
        assert site.http.post(route, content=body).status_code == 400
    json = {"Content-Type": "application/json"}
    assert site.http.patch("/api/v1/incidents/1", content=body, headers=json).status_code == 400


def test_an_over_long_line_is_cut_and_its_batch_kept(site):
    site.send(["before", "long " * MAX_LINE_BYTES, "after"])
    before, long, after = (line["text"] for line in site.lines())
    assert (before, after, long.endswith("[cut by whydown]")) == ("before", "after", True)
    assert len(long) < MAX_LINE_BYTES + 100


def test_overload_is_a_503_that_passes(site):
    with site.services.intake.budget.share() as others:
        others.resize(10**9)
        assert site.http.post(ROUTES[0], json=records("hello")).status_code == 503
    assert site.send("hello")["stored"] == 1


def test_endless_fingerprints_overflow_into_one_incident_and_hide_no_known_cause(site):
    words = ["".join(letters) for letters in itertools.product("bcdfghjklm", repeat=3)]
    for at in range(0, 1000, 100):
        lines = [f"ERROR the {word} {word[::-1]} of {word}s is not {word}ed" for word in words[at : at + 100]]
        site.send(lines, pod=f"api-{at % 3}", start=NOON + at * 10, step=10)
        site.settle()
    site.send(traceback(), pod="api-0", start=NOON + 10**5)
    incidents = site.incidents(sort="count")
    assert (len(incidents), sum(incident["count"] for incident in incidents)) == (102, 1001)
    assert (incidents[0]["count"], incidents[0]["severity"]) == (900, "error")
    assert "Too many" in incidents[0]["title"]
    assert len(site.incidents(cause="deps.module-missing")) == 1
    with site.engine.connect() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM tallies")) < 350
