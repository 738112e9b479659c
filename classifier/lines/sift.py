"""Step 1: finds the few lines that are worth reading, and gives access to their neighbours."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from classifier.catalog import Catalog
from classifier.catalog.schema import REQUESTS
from classifier.records import Position
from ingest.chunk import NO_STREAM, Chunk
from ingest.cleaning import count_lines
from ingest.colours import COLOUR, strip_colours
from ingest.masking.masker import Masker
from ingest.matching.sieve import Sieve

_COLOURED = Sieve([], once=[COLOUR.decode()])
_NO_BREAK_SPACE = "\u00a0".encode()
_PAGE_BYTES = 8192


class Sifted:
    """A chunk, and the indexes of its lines that may matter. Only the pages that are read are split into lines."""

    def __init__(self, chunk: Chunk, catalog: Catalog, masker: Masker | None = None) -> None:
        """Takes a `masker` if the chunk is not masked yet. It then masks each page that it gives out."""
        self.chunk = chunk
        self._text, self._masker = chunk.text, masker
        if _COLOURED.matches(chunk.text) or (not chunk.text.isascii() and _NO_BREAK_SPACE in chunk.text):
            # Masking comes first, as it does for a chunk that is stored.
            masked = masker.mask(chunk.text) if masker else chunk.text
            self._text, self._masker = strip_colours(masked).replace(_NO_BREAK_SPACE, b" "), None
        self._page_offsets, self._page_firsts = [0], [0]
        offsets, self.traffic_searches = catalog.sift(self._text)
        self.hits = self._indexes_at(offsets)

    def page(self, index: int) -> tuple[int, list[str]]:
        """Gives the page that holds a line: the index of its first line, and all its lines."""
        while self._page_firsts[-1] <= index:
            self._add_page()
        which = bisect_right(self._page_firsts, index) - 1
        text = self._text[self._page_offsets[which] : self._page_offsets[which + 1]]
        text = self._masker.mask(text) if self._masker else text
        return self._page_firsts[which], text.decode(errors="replace").split("\n")[:-1]

    @property
    def text(self) -> bytes:
        """Without colours, and perhaps not masked yet."""
        return self._text

    def index_at(self, offset: int) -> int:
        """Gives the index of the line that holds this byte."""
        if len(self._text) - offset < _PAGE_BYTES:
            return self.chunk.count - self._text.count(b"\n", offset)
        while self._page_offsets[-1] <= offset:
            self._add_page()
        which = bisect_right(self._page_offsets, offset) - 1
        return self._page_firsts[which] + self._text.count(b"\n", self._page_offsets[which], offset)

    def _add_page(self) -> None:
        start = self._page_offsets[-1]
        end = self._text.index(b"\n", min(start + _PAGE_BYTES, max(start, len(self._text) - 1))) + 1
        self._page_offsets.append(end)
        self._page_firsts.append(self._page_firsts[-1] + count_lines(self._text[start:end]))

    def _indexes_at(self, offsets: list[int]) -> list[int]:
        indexes: list[int] = []
        index, counted_to = 0, -1
        for offset in offsets:
            if offset > counted_to:
                while self._page_offsets[-1] <= offset:
                    index, counted_to = self._page_firsts[-1], self._page_offsets[-1]
                    self._add_page()
                index += self._text.count(b"\n", counted_to, offset)
                indexes.append(index)
                counted_to = self._text.index(b"\n", offset)
        return indexes


class Window:
    """Consecutive chunks of one run, with their lines numbered from 0."""

    def __init__(self, parts: Sequence[Sifted]) -> None:
        self.parts = parts
        self.starts = list(accumulate((part.chunk.count for part in parts), initial=0))
        self.size = self.starts[-1]
        self.streams = b"".join([part.chunk.streams or bytes([NO_STREAM]) * part.chunk.count for part in parts])
        self.request_patterns = {
            each.pattern: each.kind for part in parts for each in part.traffic_searches if each.kind in REQUESTS
        }
        """Those that may match one of its lines, with their kinds."""
        self._lines: list[str | None] = [None] * self.size

    def hits(self, start: int, end: int) -> list[int]:
        every = [first + hit for first, part in zip(self.starts, self.parts, strict=False) for hit in part.hits]
        return every[bisect_left(every, start) : bisect_left(every, end)]

    def line(self, index: int) -> str:
        if (line := self._lines[index]) is not None:
            return line
        part, offset = self.locate(index)
        first, page = part.page(offset)
        start = index - offset + first
        self._lines[start : start + len(page)] = page
        return page[offset - first]

    def position(self, index: int) -> Position:
        part, offset = self.locate(index)
        return *part.chunk.order, offset

    def part_at(self, index: int) -> int:
        return bisect_right(self.starts, index) - 1

    def locate(self, index: int) -> tuple[Sifted, int]:
        """Gives a line's chunk, and its index there."""
        which = self.part_at(index)
        return self.parts[which], index - self.starts[which]
