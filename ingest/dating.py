"""Dates the lines that have no year by their log's other dates, from a few lines of each chunk.

An anchor is a time, with its year, that the log had reached. The lines near it take their year from it.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice

from ingest.chunk import Chunk, Run
from ingest.errors import BadInput
from ingest.own_stamps import stamped_lines
from ingest.timestamps import MOST_BACK, horizon, line_time

_LOOK_AHEAD_BYTES = 2**23
_LOOK_AHEAD_CHUNKS = 1000
# Bounds the work on a chunk whose dates jump to and fro.
_MOST_DEPTH = 12
# Once a log has a year, only this much is looked at around each place, so that healthy lines stay cheap.
_SAMPLE_BYTES = 2**13


def with_years(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Takes a file's chunks in order. The first are held back, since a later one may have their log's first date."""
    dated = _forwards(chunks)
    held: list[Chunk] = []
    size = 0
    try:
        for chunk in islice(dated, _LOOK_AHEAD_CHUNKS):
            held.append(chunk)
            if (size := size + len(chunk.text)) >= _LOOK_AHEAD_BYTES:
                break
    except (BadInput, OSError):
        yield from _backwards(held)  # What comes before the damage is still read.
        raise
    yield from _backwards(held)
    held.clear()
    yield from dated


def date_chunk(chunk: Chunk, before: int = 0, after: int = 0) -> None:
    """Sets a chunk's anchors. Takes the time that its log had reached before it, or else has after it, if known."""
    text = chunk.text
    if chunk.stamps:
        return
    if not before:
        if not (after := _time_of(stamped_lines(text, with_year=True), 0) or after):
            return
        before = _time_of(stamped_lines(text), after) or after
    spans = list(_spans(text, before, chunk.received, _MOST_DEPTH))
    chunk.dated, chunk.anchors = spans[-1][1], ()
    if len(spans) > 1:
        chunk.anchors = anchors = array("q")
        for lines, anchor in spans:
            anchors += array("q", [anchor]) * lines.count(b"\n")


def _forwards(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    reached: dict[Run, int] = {}
    for chunk in chunks:
        date_chunk(chunk, reached.get(chunk.run, 0))
        reached[chunk.run] = chunk.dated
        yield chunk


def _backwards(chunks: list[Chunk]) -> list[Chunk]:
    following: dict[Run, Chunk] = {}
    for chunk in reversed(chunks):
        if not chunk.dated and (later := following.get(chunk.run)):
            date_chunk(chunk, after=later.anchors[0] if later.anchors else later.dated)
        if chunk.dated:
            following[chunk.run] = chunk
    return chunks


def _spans(text: bytes, anchor: int, received: int, depth: int) -> Iterator[tuple[bytes, int]]:
    """Cuts the text until each piece's dates are close together, and gives the pieces with their anchors."""
    # Off centre, so that a piece whose ends are whole years apart has another date here.
    target = len(text) * 3 // 8
    middle = text.rfind(b"\n", 0, target) + 1 or text.find(b"\n", target, -1) + 1
    near = horizon(anchor, received)
    times = [
        _time_of(stamped_lines(text, start=start, backwards=backwards, within=_SAMPLE_BYTES), near)
        for start, backwards in ((0, False), (middle, False), (0, True))
    ]
    reached = times[-1] or anchor
    if times[0] and (first := _time_of(stamped_lines(text, with_year=True, within=_SAMPLE_BYTES), 0)):
        times += [first, _time_of(stamped_lines(text, with_year=True, backwards=True, within=_SAMPLE_BYTES), 0)]
    if not (middle and depth) or max(times) - min(filter(None, times), default=0) < MOST_BACK:
        yield text, reached
        return
    for piece in (text[:middle], text[middle:]):
        for lines, reached in _spans(piece, anchor, received, depth - 1):
            yield lines, reached
        anchor = reached


def _time_of(lines: Iterator[str], near: int) -> int:
    return line_time(next(lines, ""), near)
