"""Splits a run into its starts: the lives of the server in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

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
    """In the order of their lines."""
    restart: Mark | None = None
    """The banner of the next start in its run."""
    next_run: RunSummary | None = None
    """For a run's last start, the run with which its container started again."""

    def first(self, kind: str) -> Mark | None:
        return next((mark for mark in self.marks if mark.kind == kind), None)

    def moment_of(self, line: Mark | Beat) -> Moment:
        return Moment(line.time if isinstance(line, Mark) else line.last, self.summary.run.key, line.position)

    @property
    def began(self) -> Moment:
        if self.banner:
            return self.moment_of(self.banner)
        return Moment(self.summary.began, self.summary.run.key, (-1, 0, 0))

    @property
    def runtime(self) -> str:
        return runtime_of(filter(None, (self.banner, *self.marks)))

    @property
    def was_ready(self) -> bool:
        return bool(self.first("ready")) or any(beat.kind not in ("refused", "failed") for beat in self.beats)

    @property
    def is_under_way(self) -> bool:
        """As far as its log goes, it is still starting."""
        return bool(self.banner) and not (self.was_ready or self.restart or self.next_run or self.first("stops"))

    @property
    def took(self) -> int:
        """Gives the time from its banner until it was ready, if that is known."""
        ready = self.first("ready")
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
    """Many servers run inside uvicorn, so any other name says more."""
    return min((mark.runtime for mark in marks if mark.runtime), key=lambda name: (name == "uvicorn", name), default="")


def restarts_of(starts: Iterable[Start]) -> Iterator[tuple[int, str]]:
    """Gives each time that a container, or the server in one, started again, with its pod."""
    for start in starts:
        time = start.next_run.began if start.next_run else start.restart.time if start.restart and start.banner else 0
        if time:
            yield time, start.summary.run.pod


def _starts_in(summary: RunSummary) -> list[Start]:
    starts = [Start(summary, None, [], [])]
    lines: list[Mark | Beat] = [*summary.marks, *summary.traffic.values()]
    for line in sorted(lines, key=lambda line: line.position):
        if isinstance(line, Beat):
            starts[-1].beats.append(line)
        elif line.kind == "starts" and _is_another_life(starts[-1].banner, line):
            starts[-1].restart = line
            starts.append(Start(summary, line, [], []))
        else:
            starts[-1].marks.append(line)
    return starts if len(starts) == 1 or starts[0].marks or starts[0].beats else starts[1:]


def _is_another_life(earlier: Mark | None, banner: Mark) -> bool:
    if not earlier:
        return True
    is_repeat = banner.time and earlier.time and abs(banner.time - earlier.time) < _SHORTEST_LIFE
    return banner.banner == earlier.banner and not is_repeat
