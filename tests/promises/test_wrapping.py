"""How a log is wrapped, cut or sifted does not change its incidents."""

import json
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.classifier import Classifier
from classifier.lines.sift import Sifted
from classifier.reading.ending import ending_of
from classifier.reading.reach import MARGIN
from classifier.reading.read import read
from classifier.reading.summary import RunSummary
from classifier.starts.life import Clock, Life
from ingest.chunk import Chunk, Origin, Run
from tests.classifier.support import NOW, catalog, gist, scan_bytes
from tests.support.paths import SAMPLES

LOGS = sorted(SAMPLES.glob("*/*.log"))
# A wrapper puts one time on every line, and those in servers-2 show a hang or a kill by their times.
SMALL_LOGS = [path for path in LOGS if path.stat().st_size < 35_000 and path.parent.name != "servers-2"]
STAMP = "2026-12-25T06:00:00.000000001Z"
WRAPPERS = {
    "cri": lambda line: f"{STAMP} stdout F {line}",
    "docker": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout", "time": STAMP}),
    "json": lambda line: json.dumps({"message": line}),
    "timestamps": lambda line: f"{STAMP} {line}",
    "prefix": lambda line: f"[pod/vision-0/server] {line}",
    "compose": lambda line: f"vision-1  | {line}",
    "journald": lambda line: f"Dec 25 06:00:00 node-1 serve[411]: {line}",
    "ray": lambda line: f"(ServeReplica:default:Vision pid=411) {line}",
    "rank": lambda line: f"[rank0]: {line}",
    "quotation": lambda line: f"> {line}",
    "colour": lambda line: f"\x1b[36m{line}\x1b[0m",
}


@cache
def lines_of(path):
    return path.read_text().splitlines()


@cache
def plain_gist(path):
    return gist(scan_bytes(path.read_bytes()))


def sifted(lines, start=0):
    text = "".join(f"{line}\n" for line in lines).encode()
    return Sifted(Chunk(Run(), Origin("app"), text, len(lines), (0, start), NOW), catalog())


def incidents_of(parts):
    """Reads each chunk by itself, with no more context than the worker gives it."""
    summary = RunSummary(Run(), Origin("app"))
    for at, part in enumerate(parts):
        start, end = at, at + 1
        while start > 0 and sum(each.chunk.count for each in parts[start:at]) < MARGIN:
            start -= 1
        while end < len(parts) and sum(each.chunk.count for each in parts[at + 1 : end]) < MARGIN:
            end += 1
        summary.add(*read(parts[start:end], range(at - start, at - start + 1), catalog()))
        summary.ending = (
            ending.following(summary.ending) if (ending := ending_of(part.chunk, catalog())) else summary.ending
        )
    incidents = [found.incident for found in Classifier(catalog()).classify(Life([summary], Clock(NOW)))]
    return sorted(incidents, key=lambda incident: incident.fingerprint)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(SMALL_LOGS), st.lists(st.sampled_from(sorted(WRAPPERS)), min_size=1, max_size=4, unique=True))
def test_rewrapping_a_log_in_any_stack_of_wrappers_leaves_its_incidents_unchanged(path, names):
    lines = lines_of(path)
    for name in names:
        lines = [WRAPPERS[name](line) for line in lines]
    assert gist(scan_bytes("\n".join(lines).encode())) == plain_gist(path)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(LOGS), min_size=1, max_size=6), st.sets(st.floats(0, 1), max_size=5), st.booleans())
def test_cutting_a_log_into_chunks_does_not_matter(paths, fractions, spread):
    padding = ["request served"] * (MARGIN // 2 * spread)
    lines = [line for path in paths for line in (*lines_of(path)[:600], *padding)]
    cuts = sorted({0, len(lines), *(int(fraction * len(lines)) for fraction in fractions)})
    parts = [sifted(lines[start:end], start) for start, end in pairwise(cuts)]
    assert incidents_of(parts) == incidents_of([sifted(lines)])


@pytest.mark.parametrize("untimed", [1, 49, 500])
def test_a_chunk_has_the_last_time_of_any_of_its_lines(untimed):
    lines = ["2026-03-02 09:00:00 a", "2026-03-02 09:00:05 b", "took 00:00:07", *["request served"] * untimed]
    latest = ending_of(sifted(lines).chunk, catalog()).latest
    assert latest == datetime(2026, 3, 2, 9, 0, 5, tzinfo=UTC).timestamp() * 1_000_000


def assert_sifting_hides_nothing(lines):
    unsifted = sifted(lines)
    unsifted.hits = list(range(len(lines)))
    assert gist(incidents_of([sifted(lines)])) == gist(incidents_of([unsifted]))


@pytest.mark.parametrize("path", LOGS + sorted(SAMPLES.glob("kubernetes/*.txt")), ids=lambda path: path.name)
def test_sifting_hides_no_line_of_a_recording_that_the_reader_would_use(path):
    assert_sifting_hides_nothing(lines_of(path))


def test_sifting_hides_no_line_of_an_example_that_the_reader_would_use():
    for cause in catalog().causes.values():
        for example in (*cause.examples, *cause.near_misses):
            assert_sifting_hides_nothing((example if isinstance(example, str) else example.log).splitlines())


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("servers/*healthy*.log")), ids=lambda path: path.name)
def test_sifting_passes_over_the_requests_that_a_healthy_server_answers(path):
    assert sifted([line for line in lines_of(path) if '" 200' in line]).hits == []
