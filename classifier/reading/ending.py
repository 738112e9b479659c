"""Finds how a chunk ends: its last line, and the last that shows any progress."""

import re
from collections.abc import Iterator

from classifier.catalog import Catalog
from classifier.records import Ending, Evidence
from ingest import timestamps
from ingest.chunk import Chunk
from ingest.masking.masker import Masker

_LINE_BYTES = 1000
# Every time holds this, so a log with none is not gone through line by line.
_CLOCK = re.compile(rb":\d\d:\d\d")


def ending_of(chunk: Chunk, catalog: Catalog, masker: Masker | None = None) -> Ending | None:
    """Takes a `masker` if the chunk is not masked yet."""
    ending: Ending | None = None
    for index, line in _backwards(chunk):
        evidence, position = _evidence(chunk, index, line, masker), (*chunk.order, index)
        ending = ending or Ending(position, evidence, latest=evidence.time or _last_time(chunk, masker))
        if not catalog.chatter.search(evidence.text):
            ending.progress, ending.progress_position = evidence, position
            break
    return ending


def _last_time(chunk: Chunk, masker: Masker | None) -> int:
    if not any(chunk.stamps or ()) and not _CLOCK.search(chunk.text):
        return 0
    timed = (
        _evidence(chunk, index, line, masker).time
        for index, line in _backwards(chunk)
        if (chunk.stamps and chunk.stamps[index]) or _CLOCK.search(line)
    )
    return next(filter(None, timed), 0)


def _evidence(chunk: Chunk, index: int, line: bytes, masker: Masker | None) -> Evidence:
    text = (masker.mask(line) if masker else line)[:_LINE_BYTES].decode(errors="ignore").strip()
    time = (chunk.stamps[index] if chunk.stamps else 0) or timestamps.line_time(text, chunk.near(index))
    return Evidence(text, time, chunk.origin.source, chunk.numbers[index] if chunk.numbers else 0)


def _backwards(chunk: Chunk) -> Iterator[tuple[int, bytes]]:
    """Gives the lines that are not blank, each after its index."""
    end = len(chunk.text)
    for index in range(chunk.count - 1, -1, -1):
        start = chunk.text.rfind(b"\n", 0, end - 1) + 1
        if not (line := chunk.text[start:end]).isspace():
            yield index, line
        end = start
