"""A part of one run that can be read by itself, and so in any process."""

from typing import NamedTuple

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.failures.tally import Reading
from classifier.lines.sift import Sifted
from classifier.reading.reach import MARGIN
from classifier.reading.read import read
from classifier.reading.summary import ending_of
from classifier.records import Ending
from ingest.chunk import Chunk
from ingest.masking.masker import Masker


class StretchReading(NamedTuple):
    readings: list[Reading]
    ending: Ending | None


class Stretch(NamedTuple):
    before: list[Chunk]
    wanted: list[Chunk]
    after: list[Chunk]

    def read(self, catalog: Catalog, masker: Masker | None) -> StretchReading:
        chunks = [*self.before, *self.wanted, *self.after]
        wanted = range(len(self.before), len(chunks) - len(self.after))
        readings = read([Sifted(chunk, catalog, masker) for chunk in chunks], wanted, catalog)
        endings = (ending_of(chunk, masker) for chunk in reversed(self.wanted))
        return StretchReading(readings, next(filter(None, endings), None))


def margin_at_end(chunks: list[Chunk]) -> list[Chunk]:
    """Gives the last lines that a margin holds."""
    kept: list[Chunk] = []
    lacking = MARGIN
    for chunk in reversed(chunks):
        if chunk.count > lacking:
            start = len(chunk.text.rsplit(b"\n", lacking + 1)[0]) + 1
            return [_part(chunk, slice(-lacking, None), chunk.text[start:]), *kept] if lacking else kept
        kept.insert(0, chunk)
        lacking -= chunk.count
    return kept


def margin_at_start(chunks: list[Chunk]) -> list[Chunk]:
    """Gives the first lines that a margin holds, or a few more."""
    last, lacking = chunks[-1], MARGIN - sum(chunk.count for chunk in chunks[:-1])
    if not 0 < lacking < last.count:
        return chunks
    end = len(last.text) - len(last.text.split(b"\n", lacking)[-1])
    return [*chunks[:-1], _part(last, slice(lacking), last.text[:end])]


def _part(chunk: Chunk, lines: slice, text: bytes) -> Chunk:
    each_line = {name: getattr(chunk, name)[lines] for name in ("stamps", "streams", "numbers")}
    return replace(chunk, text=text, count=len(range(chunk.count)[lines]), **each_line)
