"""Blocks of whole lines, in which a file passes from one step of reading to the next."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ingest.cleaning import count_lines
from ingest.limits import CHUNK_BYTES


class Block(NamedTuple):
    """Whole lines, and the number that each has in its file."""

    text: bytes
    numbers: Sequence[int]


def numbered(texts: Iterable[bytes], number: int = 1) -> Iterator[Block]:
    for text in texts:
        count = count_lines(text)
        yield Block(text, range(number, number + count))
        number += count


def evenly_cut(blocks: Iterable[Block]) -> Iterator[Block]:
    """Cuts at the first line's end after each CHUNK_BYTES. The digests that spot a resend rest on these places."""
    text, numbers = bytearray(), array("q")
    for block in blocks:
        text += block.text
        numbers.extend(iter(block.numbers))
        while end := text.find(b"\n", CHUNK_BYTES) + 1:
            count = text.count(b"\n", 0, end)
            yield Block(bytes(text[:end]), numbers[:count])
            del text[:end], numbers[:count]
    if text:
        yield Block(bytes(text), numbers)
