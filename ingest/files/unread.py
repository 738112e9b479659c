"""Says what of the input was not read, so that "no incidents" is not taken for health."""

from dataclasses import dataclass
from typing import Literal

from ingest.chunk import Chunk
from ingest.cleaning import CUT_MARK
from ingest.limits import MAX_LINE_BYTES


@dataclass(frozen=True)
class Unread:
    source: str
    kind: Literal["failed", "skipped", "refused", "cut", "empty", "older"]
    """`failed` is an error. `older` is the part of a live log that was not asked for, and fails no gate."""
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}" if self.source else self.reason


def cut_lines(chunk: Chunk) -> list[Unread]:
    if len(chunk.text) < MAX_LINE_BYTES // 2:
        return []
    found, end = [], 0
    while (end := chunk.text.find(CUT_MARK + b"\n", end) + 1) > 0:
        line = f"line {chunk.numbers[chunk.text.count(10, 0, end)]:,}" if chunk.numbers else "a line"
        found.append(Unread(chunk.origin.source, "cut", f"{line} was cut, as it is over {MAX_LINE_BYTES // 2**20} MiB"))
    return found
