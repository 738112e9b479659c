"""A missing year comes from the log's other dates, else from its arrival, however the log comes in."""

import gzip
import io
import os
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from ingest.chunk import Origin, Run
from ingest.errors import BadInput
from ingest.files.text import read_log
from ingest.prepare import Preparer
from ingest.timestamps import from_datetime
from whydown.scanning.files import scan_paths

ARRIVAL = datetime(2026, 6, 15, 12, tzinfo=UTC)
HEALTHY = 'INFO:     10.0.0.7:51234 - "POST /v1/predict HTTP/1.1" 200 OK'


def crash(stamp):
    return f"ERROR {stamp} [core.py:868] torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"


def daily(first, days):
    return [f"{first + timedelta(days=day):I%m%d %H:%M:%S}.000000 1 server.cc:10] serving" for day in range(days)]


# Each log ends with a crash, which is at the time beside it.
LOGS = {
    "months ago": ([crash("10-04 09:30:00")], "2025-10-04T09:30:00Z"),
    "just under a day ahead": ([crash("06-16 11:59:00")], "2026-06-16T11:59:00Z"),
    "just over a day ahead": ([crash("06-16 12:01:00")], "2025-06-16T12:01:00Z"),
    "29 February": ([crash("02-29 09:30:00")], "2024-02-29T09:30:00Z"),
    "29 February, dated": (["2020-02-28 23:00:00 INFO up", crash("02-29 09:30:00")], "2020-02-29T09:30:00Z"),
    "Ray": (["2023-03-04 09:00:00,100\tINFO up", *[HEALTHY] * 30, crash("03-04 09:30:00")], "2023-03-04T09:30:00Z"),
    "JSON": (['{"level": "info", "time": "2023-03-04T09:00:00Z"}', crash("03-04 09:30:00")], "2023-03-04T09:30:00Z"),
    "tagged": (["(Worker pid=4) [2023-03-04 09:00:00] up", crash("11-04 09:30:00")], "2023-11-04T09:30:00Z"),
    "New Year": (["2022-12-31 23:59:00 INFO up", crash("01-01 00:01:00")], "2023-01-01T00:01:00Z"),
    "a late line": (["2023-01-01 00:00:01 INFO up", crash("12-31 23:59:59")], "2022-12-31T23:59:59Z"),
    "a clock that is ahead": (["2031-03-04 09:00:00 INFO up", crash("03-09 09:30:00")], "2031-03-09T09:30:00Z"),
    "a build date": (["Built on 2021-01-05 10:00:00", crash("03-04 09:30:00")], "2026-03-04T09:30:00Z"),
    "a date in a message": (
        ["INFO 03-04 09:00:00 [a.py:1] 2021-01-05 10:00:00", crash("03-04 09:30:00")],
        "2026-03-04T09:30:00Z",
    ),
    "two years on": (
        ["2021-03-04 09:00:00 INFO up", *daily(datetime(2021, 3, 5, tzinfo=UTC), 730), crash("03-05 09:30:00")],
        "2023-03-05T09:30:00Z",
    ),
    "runs years apart": (
        ["2021-03-04 09:00:00 INFO up", *[HEALTHY] * 9, "2024-03-04 09:00:00 INFO up", crash("03-04 09:30:00")],
        "2024-03-04T09:30:00Z",
    ),
}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=ARRIVAL, time_ns=lambda: from_datetime(clock.now) * 1000)
    monkeypatch.setattr("web.receiving.intake.time", clock)
    return clock


def as_bytes(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def scanned(lines, signatures, tmp_path):
    (path := tmp_path / "api.log").write_bytes(as_bytes(lines))
    os.utime(path, (ARRIVAL.timestamp(),) * 2)
    (incident,) = scan_paths([path], signatures, Preparer()).incidents
    return f"{incident.first_seen:%FT%TZ}"


def post(site, workload, lines, **parameters):
    reply = site.http.post("/api/v1/ingest/text", params={"workload": workload, **parameters}, content=as_bytes(lines))
    assert reply.status_code == 200


def stored(site, workload):
    """Gives the crash's time in its incident, which is also its time in the stored log."""
    (incident,) = site.incidents(workload=workload)
    assert [line["time"] for line in site.lines(workload=workload, q="CUDA")] == [incident["first_seen"]]
    return incident["first_seen"]


@pytest.mark.parametrize("name", LOGS)
def test_a_log_is_dated_alike_by_scan_whole_and_in_parts(name, site, clock, signatures, tmp_path):
    lines, expected = LOGS[name]
    post(site, "whole", lines)
    step = max(1, len(lines) // 7)
    for at in range(0, len(lines), step):
        post(site, "parts", lines[at : at + step], run="one", offset=len(as_bytes(lines[:at])))
    assert [scanned(lines, signatures, tmp_path), stored(site, "whole"), stored(site, "parts")] == [expected] * 3


@pytest.mark.parametrize("between", [0, 20_000])
def test_a_date_further_down_dates_the_lines_above_it(between, site, clock, signatures, tmp_path):
    lines = [crash("12-31 23:59:00"), *[HEALTHY] * between, "2023-01-01 00:01:00 INFO down"]
    post(site, "whole", lines)
    post(site, "parts", lines[-1:], run="one", offset=len(as_bytes(lines[:-1])))
    post(site, "parts", lines[:1], run="one", offset=0)
    (diagnosed,) = site.http.post("/api/v1/diagnose", content=as_bytes(lines)).json()["incidents"]
    found = {
        scanned(lines, signatures, tmp_path),
        diagnosed["first_seen"],
        stored(site, "whole"),
        stored(site, "parts"),
    }
    assert found == {"2022-12-31T23:59:00Z"}


def test_a_followed_log_that_is_silent_for_over_a_year_goes_on_from_its_arrival(site, clock):
    clock.now = ARRIVAL - timedelta(days=400)
    post(site, "api", [f"{clock.now:%F %T} INFO up"], run="one", offset=0)
    clock.now = ARRIVAL
    post(site, "api", [crash("06-15 11:59:58")], run="one", offset=100)
    assert stored(site, "api") == "2026-06-15T11:59:58Z"


def test_the_lines_before_the_damage_in_an_archive_are_still_read():
    chunks = read_log(io.BytesIO(gzip.compress(as_bytes([HEALTHY] * 20_000))[:-10]), Run(), Origin("api"), 0)
    assert next(chunks).count
    with pytest.raises(BadInput):
        list(chunks)
