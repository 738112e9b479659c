"""A part of one run that can be read by itself, and so in any process."""

from typing import NamedTuple

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.failures.tally import Reading
from classifier.lines.sift import Sifted
from classifier.reading.ending import ending_of
from classifier.reading.reach import MARGIN, margin
from classifier.reading.read import read
from classifier.records import Beat, Ending
from classifier.starts.traffic import beats_in
from ingest.chunk import Chunk
from ingest.masking.masker import Masker


class StretchReading(NamedTuple):
    readings: list[Reading]
    beats: list[Beat]
    ending: Ending | None


class Stretch(NamedTuple):
    before: list[Chunk]
    wanted: list[Chunk]
    after: list[Chunk]

    def read(self, catalog: Catalog, masker: Masker | None) -> StretchReading:
        chunks = [*self.before, *self.wanted, *self.after]
        wanted = range(len(self.before), len(chunks) - len(self.after))
        parts = [Sifted(chunk, catalog, masker) for chunk in chunks]
        beats = [beat for index in wanted for beat in beats_in(parts[index])]
        ending: Ending | None = None
        for chunk in reversed(self.wanted):
            if earlier := ending_of(chunk, catalog, masker):
                ending = ending.following(earlier) if ending else earlier
                if ending.progress:
                    break
        return StretchReading(read(parts, wanted, catalog), beats, ending)


def margin_at_end(chunks: list[Chunk]) -> list[Chunk]:
    """Gives the last MARGIN lines. A chunk may hold several times as many, so the first is cut."""
    kept = margin(reversed(chunks))[::-1]
    if (excess := _excess(kept)) > 0:
        kept[0] = _part(kept[0], slice(excess, None), kept[0].text[_offset_of_line(kept[0], excess) :])
    return kept


def margin_at_start(chunks: list[Chunk]) -> list[Chunk]:
    """Gives the first MARGIN lines."""
    kept = margin(chunks)
    if (excess := _excess(kept)) > 0:
        end = kept[-1].count - excess
        kept[-1] = _part(kept[-1], slice(end), kept[-1].text[: _offset_of_line(kept[-1], end)])
    return kept


def _excess(chunks: list[Chunk]) -> int:
    return sum(chunk.count for chunk in chunks) - MARGIN


def _offset_of_line(chunk: Chunk, index: int) -> int:
    """Counts from the nearer end."""
    if index <= chunk.count // 2:
        return len(chunk.text) - len(chunk.text.split(b"\n", index)[-1])
    return len(chunk.text.rsplit(b"\n", chunk.count - index + 1)[0]) + 1


def _part(chunk: Chunk, lines: slice, text: bytes) -> Chunk:
    each_line = {name: getattr(chunk, name)[lines] for name in ("stamps", "streams", "numbers", "anchors")}
    return replace(chunk, text=text, count=len(range(chunk.count)[lines]), **each_line)
