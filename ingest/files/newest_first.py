"""Turns a log round that was saved newest first. Until its end is reached, it is held in memory, compressed."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from isal import isal_zlib

from ingest import timestamps
from ingest.errors import TooLarge
from ingest.files.blocks import Block
from ingest.limits import MAX_HELD_BYTES

SAMPLE_LINES = 2000
_STACK_TOP = re.compile(r"Traceback \(most recent call last\):\W*$|^(?:[a-z]\w*\.){2,}\w+(?:Exception|Error)\b")
_FRAME = re.compile(r"File \\?\".*\", line \d|^\s*at [\w$.<>]+\(")


class HeldBlocks:
    """Not a temporary file, as the text is not masked yet."""

    def __init__(self) -> None:
        self._packed: list[tuple[bytes, bytes]] = []
        self._size = 0

    def push(self, block: Block) -> None:
        packed = isal_zlib.compress(block.text, 1), isal_zlib.compress(array("q", block.numbers).tobytes(), 1)
        self._packed.append(packed)
        self._size += sum(map(len, packed))
        if self._size > MAX_HELD_BYTES:
            raise TooLarge("the log is newest first, and too long to turn round; save it oldest first, or in parts")

    def last_first(self) -> Iterator[Block]:
        while self._packed:
            text, numbers = self._packed.pop()
            self._size -= len(text) + len(numbers)
            yield Block(isal_zlib.decompress(text), array("q", isal_zlib.decompress(numbers)))


def is_newest_first(start: bytes, near: int) -> bool:
    lines = start[: 2**17].decode(errors="ignore").split("\n")[:SAMPLE_LINES]
    return descend([timestamps.line_time(line, near) for line in lines], lines)


def descend(times: list[int], lines: list[str]) -> bool:
    known = [time for time in times if time]
    steps = [later - earlier for earlier, later in pairwise(known) if later != earlier]
    backwards = sum(step < 0 for step in steps)
    stacks = _stack_direction(lines)
    if backwards >= 2 and backwards > 0.7 * len(steps):
        return True
    return stacks < 0 and backwards >= len(steps) - backwards


def oldest_first(blocks: Iterable[Block], near: int) -> Iterator[Block]:
    """A log console reverses whole entries and keeps each one's lines in order; `tac` reverses every line."""
    held, stacks, first_line = HeldBlocks(), 0, None
    for block in blocks:
        held.push(block)
        lines = _lines_of(block)
        stacks += _stack_direction(lines)
        first_line = lines[0] if first_line is None else first_line
    if stacks >= 0 and timestamps.line_time(first_line or "", near):
        yield from _by_entry(held.last_first(), near)
    else:
        for block in held.last_first():
            yield _picked(block, _lines_of(block), range(len(block.numbers))[::-1])


def _by_entry(last_first: Iterator[Block], near: int) -> Iterator[Block]:
    """An entry is a line with a time and the lines below it, which may go on into later blocks."""
    continuation = HeldBlocks()
    for block in last_first:
        lines = _lines_of(block)
        starts = [index for index, line in enumerate(lines) if timestamps.line_time(line, near)]
        if starts:
            yield _picked(block, lines, range(starts[-1], len(lines)))
            yield from continuation.last_first()
            entries = reversed(list(pairwise(starts)))
            yield _picked(block, lines, [index for start, stop in entries for index in range(start, stop)])
        continuation.push(_picked(block, lines, range(starts[0] if starts else len(lines))))


def _lines_of(block: Block) -> list[str]:
    return block.text.decode().split("\n")[:-1]


def _picked(block: Block, lines: list[str], indexes: Sequence[int]) -> Block:
    text = "".join([f"{lines[index]}\n" for index in indexes])
    return Block(text.encode(), [block.numbers[index] for index in indexes])


def _stack_direction(lines: list[str]) -> int:
    """Is positive if stack frames come after their header line, as usual, and negative if the lines were reversed."""

    def votes() -> Iterator[int]:
        for index, line in enumerate(lines):
            if ("Traceback" in line or "E" in line[:120]) and _STACK_TOP.search(line[-400:]):
                if any(_FRAME.search(other[:400]) for other in lines[index + 1 : index + 2]):
                    yield 1
                elif index and _FRAME.search(lines[index - 1][:400]):
                    yield -1

    return sum(votes())
