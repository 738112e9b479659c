"""Counts a chunk's requests, and notes its statistics, by the minute. Python never meets these lines one by one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from classifier.catalog.schema import REQUESTS, WAITING
from classifier.catalog.traffic import Search
from classifier.lines.sift import Sifted
from classifier.records import Beat, Evidence, Requests
from ingest import timestamps
from ingest.timestamps import MINUTE

_FIRST_LOOK_BYTES = 512
_LINE_BYTES = 600
_STAMP_BYTES = 200

Traffic = dict[tuple[str, int], Beat]


class _Match(NamedTuple):
    start: int
    end: int
    """The offsets of its line."""
    line: int
    time: int


def beats_in(part: Sifted) -> list[Beat]:
    traffic: Traffic = {}
    for search in part.traffic_searches:
        add_beats(traffic, _by_minute(part, search))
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


def _by_minute(part: Sifted, search: Search) -> Iterator[Beat]:
    """Finds where each minute's matches end, and counts them in one call. Times must not go backwards."""
    kind, pattern, start, end = search
    if not (found := pattern.search(part.text, start, end)):
        return
    first = _locate(part, found.start())
    final = _locate(part, _last_match(pattern, part.text, first.start, end))
    while True:
        following = _next_minute(part, pattern, first, final)
        last = _locate(part, _last_match(pattern, part.text, first.start, following.start)) if following else final
        # A gauge's lines need no counting.
        count = len(pattern.findall(part.text, first.start, last.end)) if kind in REQUESTS else 0
        first_position, position = ((*part.chunk.order, each.line) for each in (first, last))
        line = _evidence(part, last.line, last.time) if kind in WAITING else None
        yield Beat(kind, count, first.time, last.time, first_position, position, line)
        if not following:
            return
        first = following


def _next_minute(part: Sifted, pattern: re.Pattern[bytes], first: _Match, final: _Match) -> _Match | None:
    """Bisects for the first match that is not of `first`'s minute."""
    minute = first.time // MINUTE
    if final.time // MINUTE == minute:
        return None
    later, start, end = final, first.end, final.start
    while start < end:
        middle = max(start, part.text.rfind(b"\n", start, (start + end) // 2) + 1)
        found = pattern.search(part.text, middle, end)
        match = _locate(part, found.start()) if found else None
        if match and match.time // MINUTE == minute:
            start = match.end
        else:
            later, end = match or later, middle
    return later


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
    head = text[start : min(end, start + _STAMP_BYTES)].decode(errors="ignore")
    return _Match(start, end, index, stamp or timestamps.line_time(head, chunk.near(index)))


def _evidence(part: Sifted, index: int, time: int) -> Evidence:
    first, lines = part.page(index)
    number = part.chunk.numbers[index] if part.chunk.numbers else 0
    return Evidence(lines[index - first][:_LINE_BYTES], time, part.chunk.origin.source, number)
