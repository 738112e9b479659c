"""The opening of a start: its first lines. They are read only once something has failed."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import cramjam

from classifier.reading.reach import margin
from classifier.reading.stretch import Stretch, StretchReading
from classifier.records import Position, StartProfile
from ingest.chunk import Chunk, Run
from ingest.colours import strip_colours
from ingest.masking.masker import Masker

LINES = 500
LINES_BEFORE = 100
_LINE_BYTES = 20_000
_MOST_BYTES = 256 * 1024


class Opening(NamedTuple):
    before: str
    """The lines before its banner. Unless it is the first start of its run, some may be the last one's."""
    body: str


OpeningOf = Callable[[StartProfile], Opening | None]


class Part(NamedTuple):
    """A chunk's lines."""

    order: tuple[int, int]
    count: int  # type: ignore[assignment]
    text: bytes


def opening_in(parts: Sequence[Part], first: int, restart: Position | None, masker: Masker | None = None) -> Opening:
    """Takes consecutive parts, which of their lines begins the start, and where the next start does."""
    stop = first + LINES
    for part, offset in zip(parts, accumulate((part.count for part in parts), initial=0), strict=False):
        if restart and part.order == restart[:2] and restart[2] < part.count and offset + restart[2] > first:
            stop = min(stop, offset + restart[2])
    lines = b"".join(part.text for part in parts).split(b"\n", stop)[:-1]
    return Opening(_text(lines[max(0, first - LINES_BEFORE) : first], masker), _text(lines[first:], masker))


def _text(lines: list[bytes], masker: Masker | None) -> str:
    if masker and lines:
        lines = masker.mask(b"\n".join([*lines, b""])).split(b"\n")[:-1]
    text = strip_colours(b"".join(line[:_LINE_BYTES] + b"\n" for line in lines))
    return text[:_MOST_BYTES].decode(errors="ignore")


class KeptOpenings:
    """For a scan, which cannot read a log again: keeps the chunks in which starts begin, compressed."""

    def __init__(self, masker: Masker | None) -> None:
        self._masker = masker
        self._kept: dict[tuple[int, Position | None], tuple[list[Part], int]] = {}
        self._read: dict[tuple[int, Position | None], Opening] = {}

    def keep(self, run: Run, stretch: Stretch, read: StretchReading) -> None:
        chunks, parts = [*stretch.before, *stretch.wanted, *stretch.after], dict[int, Part]()

        def keep_from(at: int, line: int, position: Position | None) -> None:
            before = margin(map(chunks.__getitem__, range(at - 1, -1, -1)), LINES_BEFORE - line)
            onwards = margin(map(chunks.__getitem__, range(at, len(chunks))), line + LINES)
            needed = range(at - len(before), at + len(onwards))
            parts.update({index: _compressed(chunks[index]) for index in needed if index not in parts})
            first = sum(chunk.count for chunk in before) + line
            self._kept[run.key, position] = [parts[index] for index in needed], first

        if chunks and (run.key, None) not in self._kept:
            keep_from(0, 0, None)
        for at, reading in enumerate(read.readings, len(stretch.before)):
            for mark in reading.marks:
                if mark.kind == "starts":
                    keep_from(at, mark.position[2], mark.position)

    def __call__(self, start: StartProfile) -> Opening | None:
        key = start.began.run, start.banner
        if key in self._kept and key not in self._read:
            parts, first = self._kept[key]
            plain = [part._replace(text=bytes(cramjam.lz4.decompress_block(part.text))) for part in parts]
            self._read[key] = opening_in(plain, first, start.restart, self._masker)
        return self._read.get(key)


def _compressed(chunk: Chunk) -> Part:
    return Part(chunk.order, chunk.count, bytes(cramjam.lz4.compress_block(chunk.text)))
