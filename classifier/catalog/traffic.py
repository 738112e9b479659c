"""The runtimes' patterns of traffic, and where in a text each is worth running."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from classifier.catalog.schema import Runtime, TrafficKind

# Lines of these kinds are few in a healthy log, so their patterns run only where a cue was seen.
_RARE = ("refused", "failed", "stuck")
_NEAR_BYTES = 8192


class Search(NamedTuple):
    """Whole lines of a text, among which a pattern may match."""

    kind: TrafficKind
    pattern: re.Pattern[bytes]
    start: int
    end: int


class TrafficCues:
    """Numbers the rare cues first. Of a common one, only the first match is needed."""

    def __init__(self, runtimes: Sequence[Runtime]) -> None:
        rare, common = (defaultdict[str, list[tuple[TrafficKind, str]]](list) for _ in range(2))
        for runtime in runtimes:
            for kind, lines in runtime.traffic.items():
                for line in lines:
                    (rare if kind in _RARE else common)[line.cue].append((kind, line.match))
        self.rare, self.common = list(rare), list(common)
        self._sources = [*rare.values(), *common.values()]

    def searches(self, text: bytes, matches: Iterable[tuple[int, int]]) -> list[Search]:
        """Takes each match of a cue as its number and the offset at which it ends."""
        clusters: list[list[int]] = []
        for cue, end in sorted(matches):
            if not clusters or clusters[-1][0] != cue or end - clusters[-1][2] > _NEAR_BYTES:
                clusters.append([cue, text.rfind(b"\n", 0, end - 1) + 1, 0 if cue < len(self.rare) else len(text)])
            if end > clusters[-1][2]:
                clusters[-1][2] = text.index(b"\n", end - 1) + 1
        return [
            Search(kind, _compiled(source), start, end)
            for cue, start, end in clusters
            for kind, source in self._sources[cue]
        ]


@cache
def _compiled(source: str) -> re.Pattern[bytes]:
    """With an empty group, `findall` counts matches without copying them."""
    return re.compile(f"(?:{source})()".encode())
