"""Finds how a chunk ends: its last line, and the last that shows any progress."""

from collections.abc import Iterator

from classifier.catalog import Catalog
from classifier.records import Ending, Evidence
from ingest import timestamps
from ingest.chunk import Chunk
from ingest.masking.masker import Masker

_LINE_BYTES = 1000
_MOST_UNTIMED = 50


def ending_of(chunk: Chunk, catalog: Catalog, masker: Masker | None = None) -> Ending | None:
    """Takes a `masker` if the chunk is not masked yet."""
    ending: Ending | None = None
    for index, line in _backwards(chunk):
        text = (masker.mask(line) if masker else line)[:_LINE_BYTES].decode(errors="ignore").strip()
        time = (chunk.stamps[index] if chunk.stamps else 0) or timestamps.line_time(text, chunk.near(index))
        position = (*chunk.order, index)
        evidence = Evidence(text, time, chunk.origin.source, chunk.numbers[index] if chunk.numbers else 0)
        ending = ending or Ending(position, evidence)
        ending.latest = ending.latest or time
        if not ending.progress and not catalog.chatter.search(text):
            ending.progress, ending.progress_position = evidence, position
        if ending.progress and (ending.latest or chunk.count - index > _MOST_UNTIMED):
            break
    return ending


def _backwards(chunk: Chunk) -> Iterator[tuple[int, bytes]]:
    """Gives the lines that are not blank, each after its index."""
    end = len(chunk.text)
    for index in range(chunk.count - 1, -1, -1):
        start = chunk.text.rfind(b"\n", 0, end - 1) + 1
        if not (line := chunk.text[start:end]).isspace():
            yield index, line
        end = start
