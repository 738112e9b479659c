"""Signs that something works, kept so that the first one after a failure is quick to find."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from classifier.records import Moment


class Sign(NamedTuple):
    moment: Moment
    pod: str
    since: Moment | None = None
    """For being ready: when that start began."""
    model: str = ""


class Signs:
    def __init__(self, signs: Iterable[Sign] = ()) -> None:
        self._timed: list[Sign] = []
        self._by_run: defaultdict[int, list[Sign]] = defaultdict(list)
        for sign in sorted(signs, key=lambda sign: (sign.moment.time, sign.moment.position)):
            if sign.moment.time:
                self._timed.append(sign)
            self._by_run[sign.moment.run].append(sign)
        self._times = [sign.moment.time for sign in self._timed]

    def after(self, moment: Moment) -> Iterator[Sign]:
        """Gives those that have a time first, oldest first."""
        if moment.time:
            later = range(bisect_left(self._times, moment.time), len(self._times))
            yield from (self._timed[at] for at in later if self._timed[at].moment.is_after(moment))
        for sign in self._by_run.get(moment.run, ()):
            if moment.time and sign.moment.time:
                break
            if sign.moment.is_after(moment):
                yield sign

    def first_from(self, time: int) -> Sign | None:
        at = bisect_left(self._times, time)
        return self._timed[at] if at < len(self._timed) else None

    def last_until(self, time: int) -> Sign | None:
        at = bisect_right(self._times, time)
        return self._timed[at - 1] if at else None
