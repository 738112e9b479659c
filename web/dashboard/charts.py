"""Turns counts over time into bars. The templates draw them as SVG, a unit wide and up to 100 high."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from classifier import records
from ingest.timestamps import from_datetime, to_datetime

HALF_HOUR = timedelta(microseconds=records.HALF_HOUR)
Points = Iterable[tuple[datetime, int]]
_MOST_BARS = 60
_ROUND_STEPS = [
    *(timedelta(seconds=count) for count in (1, 2, 5, 10, 20, 30)),
    *(timedelta(minutes=count) for count in (1, 2, 5, 10, 20, 30)),
    *(timedelta(hours=count) for count in (1, 2, 3, 6, 12, 24, 48)),
]
_LOWEST = 5
"""The least height of a bar, so that one failure still shows beside a million."""


@dataclass(frozen=True)
class Axis:
    start: datetime
    step: timedelta
    size: int

    @classmethod
    def covering(cls, start: datetime, end: datetime, grain: timedelta = HALF_HOUR) -> "Axis":
        """Gives an axis whose bars are each a multiple of `grain` wide. The last bar holds `end`."""
        unit = grain // timedelta(microseconds=1)
        first, last = from_datetime(start) // unit, from_datetime(max(start, end)) // unit
        least = grain * math.ceil((last - first + 1) / _MOST_BARS)
        grains = next((step for step in _ROUND_STEPS if step >= least and not step % grain), least) // grain
        size = math.ceil((last - first + 1) / grains)
        return cls(to_datetime(max(0, last + 1 - size * grains) * unit), grain * grains, size)

    @property
    def end(self) -> datetime:
        return self.at(self.size)

    @property
    def half_hours(self) -> range:
        return range(from_datetime(self.start) // records.HALF_HOUR, from_datetime(self.end) // records.HALF_HOUR)

    def at(self, x: float) -> datetime:
        return self.start + self.step * x

    def x(self, moment: datetime) -> float:
        return (moment - self.start) / self.step

    def count(self, points: Points) -> list[int]:
        counts = [0] * self.size
        for moment, count in points:
            if self.start <= moment < self.end:
                counts[int(self.x(moment))] += count
        return counts


@dataclass
class Bar:
    x: int
    count: int
    parts: list[tuple[str, float, float]]
    """From the bottom up, each as its severity, top and height."""


@dataclass
class Chart:
    axis: Axis
    bars: list[Bar]

    @property
    def total(self) -> int:
        return sum(bar.count for bar in self.bars)

    @property
    def peak(self) -> int:
        return max((bar.count for bar in self.bars), default=0)


def chart(axis: Axis, series: Mapping[str, Points]) -> Chart:
    """Stacks the series, the first at the bottom."""
    columns = list(zip(*map(axis.count, series.values()), strict=True))
    peak = max(map(sum, columns), default=0)
    bars = []
    for x, counts in enumerate(columns):
        if total := sum(counts):
            heights = {
                name: max(_LOWEST, 100 * count / peak) for name, count in zip(series, counts, strict=True) if count
            }
            scale, top, parts = min(1, 100 / sum(heights.values())), 100.0, []
            for name, height in heights.items():
                top -= height * scale
                parts.append((name, round(top, 1), round(height * scale, 1)))
            bars.append(Bar(x, total, parts))
    return Chart(axis, bars)


def points_of(activity: Mapping[int, int]) -> Points:
    return [(to_datetime(number * records.HALF_HOUR), count) for number, count in activity.items()]
