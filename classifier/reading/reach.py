"""How far one line can affect another. These bounds are why cutting a log does not change its incidents."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

REACH = 250
"""The most lines between two messages that are joined, and from a stack's first frame to its exception."""

WORKER_REACH = 2 * REACH
"""The same for a stack whose every line names its worker, as the lines of many workers interleave."""

QUIET = 60
"""A message is read for at most this many lines past the last one in which the sift found something."""

MARGIN = 4 * REACH
"""A failure depends on no line that is further than this from it."""

GAP = REACH + QUIET + 10
"""If the sift finds nothing in this many lines, those before them and those after them can be read apart."""


class _Lines(Protocol):
    @property
    def count(self) -> int: ...


_Part = TypeVar("_Part", bound=_Lines)


def margin(chunks: Iterable[_Part], lines: int = MARGIN) -> list[_Part]:
    """Takes chunks, nearest first, until they hold this many lines. It asks for no chunk that it does not need."""
    taken: list[_Part] = []
    remaining = iter(chunks)
    while lines > 0 and (chunk := next(remaining, None)) is not None:
        taken.append(chunk)
        lines -= chunk.count
    return taken
