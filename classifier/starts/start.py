"""Splits a run into its starts: the lives of the server in it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from classifier.reading.summary import RunSummary
from classifier.records import Beat, Mark, Moment
from ingest.timestamps import SECOND

# Two banners closer than this are one start, printed by two processes or two handlers.
_SHORTEST_LIFE = 3 * SECOND


@dataclass(eq=False)
class Start:
    """One life of a server. A run's first has no banner if the log begins later, or the server is not known."""

    summary: RunSummary
    banner: Mark | None
    marks: list[Mark]
    beats: list[Beat]
    restart: Mark | None = None
    """The banner of the next start in its run."""
    next_run: RunSummary | None = None
    """For a run's last start, the run with which its container started again."""

    def first(self, kind: str) -> Mark | None:
        return next((mark for mark in self.marks if mark.kind == kind), None)

    def moment_of(self, mark: Mark) -> Moment:
        return Moment(mark.time, self.summary.run.key, mark.position)

    @cached_property
    def ready(self) -> list[Mark]:
        """A server that runs inside another, such as uvicorn, may not be ready yet when that one says so."""
        own = {mark.runtime for mark in (self.banner, *self.marks) if mark and mark.kind == "starts"}
        ready = [mark for mark in self.marks if mark.kind == "ready"]
        return [mark for mark in ready if mark.runtime in own] or ready

    @property
    def began(self) -> Moment:
        if self.banner:
            return self.moment_of(self.banner)
        return Moment(self.summary.began or self.summary.opened, self.summary.run.key, (-1, 0, 0))

    @property
    def runtime(self) -> str:
        return runtime_of(filter(None, (self.banner, *self.marks)))

    @property
    def was_ready(self) -> bool:
        return bool(self.ready) or any(beat.kind not in ("refused", "failed") for beat in self.beats)

    @property
    def is_server(self) -> bool:
        """An image's banner comes before any command, so by itself it does not promise that anything will be ready."""
        return any(mark and mark.kind == "starts" and "image" not in mark.facts for mark in (self.banner, *self.marks))

    @property
    def is_under_way(self) -> bool:
        """As far as its log goes, it is still starting."""
        return self.is_server and not (self.was_ready or self.restart or self.next_run or self.first("stops"))

    @property
    def took(self) -> int:
        """Gives the time from its banner until it was ready, if that is known."""
        ready = next(iter(self.ready), None)
        return max(0, ready.time - self.banner.time) if ready and self.banner and self.banner.time else 0


def starts_of(summaries: Sequence[RunSummary]) -> list[Start]:
    """Gives the starts of all the logs, each run's in order."""
    starts = {summary.run: _starts_in(summary) for summary in summaries if not summary.from_kubernetes}
    containers: defaultdict[tuple[str, ...], list[RunSummary]] = defaultdict(list)
    for summary in summaries:
        if summary.is_container and summary.ending and summary.ending.line.time:
            containers[summary.run.pod, summary.origin.pod_uid, summary.run.container].append(summary)
    for runs in containers.values():
        for earlier, later in pairwise(sorted(runs, key=lambda summary: summary.latest)):
            starts[earlier.run][-1].next_run = later
    return [start for own in starts.values() for start in own]


def runtime_of(marks: Iterable[Mark]) -> str:
    """Many servers run inside uvicorn, so any other name says more. A banner says more than an inner engine's steps."""
    ranked = ((mark.runtime == "uvicorn", mark.kind != "starts", mark.runtime) for mark in marks if mark.runtime)
    return min(ranked, default=("",))[-1]


def restarts_of(starts: Iterable[Start]) -> Iterator[tuple[int, str]]:
    """Gives each time that a container, or the server in one, started again, with its pod."""
    for start in starts:
        time = start.next_run.began if start.next_run else start.restart.time if start.restart and start.banner else 0
        if time:
            yield time, start.summary.run.pod


def _starts_in(summary: RunSummary) -> list[Start]:
    starts = [Start(summary, None, [], [])]
    for mark in sorted(summary.marks, key=lambda mark: mark.position):
        if mark.kind == "starts" and _is_another_life(starts[-1].banner, mark):
            starts[-1].restart = mark
            starts.append(Start(summary, mark, [], []))
        else:
            starts[-1].marks.append(mark)
    banners = [start.banner.position for start in starts if start.banner]
    for beat in sorted(summary.traffic.values(), key=lambda beat: beat.position):
        first, last = (bisect_right(banners, position) for position in (beat.first_position, beat.position))
        if first < last:
            # The server started again within the minute. Only the first line is known to be the earlier start's.
            starts[first].beats.append(
                replace(beat, count=min(1, beat.count), last=beat.first, position=beat.first_position)
            )
            beat = replace(beat, count=max(0, beat.count - 1), first=beat.last, first_position=beat.position)
        starts[last].beats.append(beat)
    return starts if len(starts) == 1 or starts[0].marks or starts[0].beats else starts[1:]


def _is_another_life(earlier: Mark | None, banner: Mark) -> bool:
    if not earlier:
        return True
    is_repeat = banner.time and earlier.time and abs(banner.time - earlier.time) < _SHORTEST_LIFE
    return banner.banner == earlier.banner and not is_repeat
