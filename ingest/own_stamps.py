"""Finds the lines that their logger stamped, as against those that only mention a date."""

import re
from collections.abc import Iterator
from itertools import islice

from ingest.matching.sieve import Sieve
from ingest.timestamps import HEAD_CHARS, find_date

_CLOCK = r"\d\d:\d\d:\d\d"
_ANY_DATE = Sieve([rf"[\d@,][T _:-]{_CLOCK}"])
# The shapes that `timestamps` reads a year from. They are looked for in every chunk, so each ends with its clock.
_FULL_DATE = Sieve(
    [
        rf"\d{{4}}[-/.]\d\d[-/.]\d\d[T _:]{_CLOCK}",
        rf"\d\d/\d\d/\d\d(?:\d\d)?[- ]{_CLOCK}",
        rf"[a-z\d,][ /]\d{{4}}(?: @)?[ :]{_CLOCK}",
        rf" \d{{6}} {_CLOCK}",
    ]
)
# What may stand before a stamp, though it has words: colours, tags in brackets, a service's name, a level, a weekday.
_TAGS = re.compile(
    r"\x1b\[[\d;]*m|\([^()]*\)|\[[^\[\]]*\]|^\S+ +\||\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b"
    r"|\b(?i:trace|debug|info|notice|warn|warning|error|critical|fatal)\b"
)
_TIME_FIELD = re.compile(r'(?:"(?:@?timestamp|time|asctime|ts)": ?"|^(?:\w+=\S+ )*(?:timestamp|time|ts|t)="?)\Z')
_WORD = re.compile(r"[^\W\d]{2}")
_MOST_TRIED = 16


def stamped_lines(
    text: bytes, *, with_year: bool = False, start: int = 0, backwards: bool = False, within: int = 0
) -> Iterator[str]:
    """Gives the heads of the first such lines, or of the last. It gives up if many lines only mention dates.

    `within` is about the most bytes to look through.
    """
    for head in islice(
        _candidates(_FULL_DATE if with_year else _ANY_DATE, text, start, backwards, within), _MOST_TRIED
    ):
        if (found := find_date(head)) and (found.has_year or not with_year):
            before = head[: found.start]
            if _TIME_FIELD.search(before) or not _WORD.search(_TAGS.sub("", before)):
                yield head


def _candidates(sieve: Sieve, text: bytes, start: int, backwards: bool, within: int) -> Iterator[str]:
    """Looks through ever larger pieces, so that a log full of dates gives only a few matches."""
    end, size = len(text), 128
    while start < end and (not within or size <= within):
        if backwards:
            cut = max(start, text.rfind(b"\n", start, max(start, end - size)) + 1)
            piece, end = text[cut:end], cut
        else:
            cut = text.find(b"\n", start + size) + 1 or end
            piece, start = text[start:cut], cut
        lines = sorted({piece.rfind(b"\n", 0, offset) + 1 for _, offset in sieve.matches(piece)}, reverse=backwards)
        for line in lines:
            yield piece[line : line + 4 * HEAD_CHARS].partition(b"\n")[0].decode(errors="ignore")[:HEAD_CHARS]
        size *= 4
