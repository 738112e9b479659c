"""Counts a chunk's requests, and notes its statistics, by the minute. Python never meets these lines one by one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from classifier.lines.sift import Sifted
from classifier.records import Beat, Evidence, Requests
from ingest import timestamps
from ingest.timestamps import MINUTE

REQUESTS = ("answered", "refused", "failed")
WAITING = ("busy", "stuck")
_FIRST_LOOK_BYTES = 1024
_LINE_BYTES = 600

Traffic = dict[tuple[str, int], Beat]


class _Match(NamedTuple):
    start: int
    end: int
    """The offsets of its line."""
    line: int
    time: int


def beats_in(part: Sifted) -> list[Beat]:
    traffic: Traffic = {}
    for kind, pattern in part.traffic_patterns:
        add_beats(traffic, _by_minute(part, kind, pattern, 0, len(part.text)))
    return list(traffic.values())


def add_beats(traffic: Traffic, beats: Iterable[Beat]) -> None:
    for beat in beats:
        known = traffic.get(beat.key)
        traffic[beat.key] = known.plus(beat) if known else beat


def count_requests(beats: Iterable[Beat]) -> Requests:
    counts: Counter[str] = Counter()
    for beat in beats:
        counts[beat.kind] += beat.count
    return Requests(counts["answered"], counts["refused"], counts["failed"])


def _by_minute(part: Sifted, kind: str, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[Beat]:
    """Halves the text until its first and last match fall in one minute, and then counts them in one call."""
    if not (found := pattern.search(part.text, start, end)):
        return
    first = _locate(part, found.start())
    last = _locate(part, _last_match(pattern, part.text, first.start, end))
    if first.time // MINUTE != last.time // MINUTE:
        middle = part.text.index(b"\n", (first.start + last.start) // 2) + 1
        yield from _by_minute(part, kind, pattern, first.start, middle)
        yield from _by_minute(part, kind, pattern, middle, last.end)
        return
    count = len(pattern.findall(part.text, first.start, last.end))
    line = _evidence(part, last) if kind in WAITING else None
    yield Beat(
        kind, count, first.time, last.time, (*part.chunk.order, first.line), (*part.chunk.order, last.line), line
    )


def _last_match(pattern: re.Pattern[bytes], text: bytes, start: int, end: int) -> int:
    """There must be one. `re` searches only forwards, so this tries ever longer ends of the text."""
    size = _FIRST_LOOK_BYTES
    while True:
        begin = max(start, text.rfind(b"\n", start, max(start, end - size)) + 1)
        if offsets := [found.start() for found in pattern.finditer(text, begin, end)]:
            return offsets[-1]
        if begin == start:
            return start
        end, size = begin, 2 * size


def _locate(part: Sifted, offset: int) -> _Match:
    text, chunk = part.text, part.chunk
    start, end = text.rfind(b"\n", 0, offset) + 1, text.index(b"\n", offset) + 1
    index = part.index_at(start)
    stamp = chunk.stamps[index] if chunk.stamps else 0
    head = text[start : min(end, start + _LINE_BYTES)].decode(errors="ignore")
    return _Match(start, end, index, stamp or timestamps.line_time(head, chunk.near(index)))


def _evidence(part: Sifted, match: _Match) -> Evidence:
    first, lines = part.page(match.line)
    number = part.chunk.numbers[match.line] if part.chunk.numbers else 0
    return Evidence(lines[match.line - first][:_LINE_BYTES], match.time, part.chunk.origin.source, number)
