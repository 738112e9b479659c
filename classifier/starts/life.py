"""The life of a workload: its pods, its starts, and every sign that it works."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from classifier.catalog.schema import REQUESTS
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, Beat, Moment, Requests
from classifier.starts.pods import Pods
from classifier.starts.signs import Sign, Signs
from classifier.starts.start import Start, starts_of
from classifier.starts.traffic import count_requests
from ingest.chunk import Run
from ingest.timestamps import MINUTE

STALLED_AFTER = 10 * MINUTE
LONGEST_BACK_OFF = 5 * MINUTE
"""The kubelet waits no longer than this before it starts a container again."""
_KINDS_OF_BEAT = {"answered": ("success",), "working": ("success", "moving"), "idle": ("moving",)}
_time = itemgetter(0)


class Clock(NamedTuple):
    """The classifier has no clock of its own."""

    now: int
    stalled_after: int = STALLED_AFTER


class Wait(NamedTuple):
    """Something that time alone will change, unless a line comes first."""

    pod: str
    until: int
    """In log time."""
    left: int


class GoodStart(NamedTuple):
    began: int = 0
    took: int = 0


class Life:
    """Takes the runs of one workload. If they are only its latest, `earlier` is the last good start before them."""

    def __init__(self, summaries: Sequence[RunSummary], clock: Clock, earlier: GoodStart | None = None) -> None:
        self._earlier = earlier or GoodStart()
        self.summaries, self.clock = summaries, clock
        self.pods = Pods(summaries)
        self.starts = starts_of(summaries)
        self.starts_by_run: defaultdict[Run, list[Start]] = defaultdict(list)
        self.starts_by_pod: defaultdict[str, list[Start]] = defaultdict(list)
        for start in self.starts:
            self.starts_by_run[start.summary.run].append(start)
            self.starts_by_pod[start.summary.run.pod].append(start)
        self.latest = max((summary.latest for summary in summaries), default=0)
        self.waits: list[Wait] = []
        """Filled in by whatever finds that it is too early to tell."""
        self._chosen: dict[tuple[str, str | None, str], Signs] = {}

    def signs(self, kind: str, pod: str | None = None, container: str = "") -> Signs:
        """Gives those of one pod or of all, and of one container or of all. The kinds:

        - `began`, `ready` and `stopped`: of a start. Kubernetes says `ready` of a whole pod.
        - `success`: a request was answered, or tokens were made.
        - `moving`: the engine made something, or has nothing to do.
        """
        if (key := (kind, pod, container)) not in self._chosen:
            by_pod = self._all_signs[kind]
            found = by_pod.values() if pod is None else [by_pod.get(pod, [])]
            self._chosen[key] = Signs(
                sign for own in found for name, sign in own if not container or name in (container, "")
            )
        return self._chosen[key]

    def serves(self, pod: str, container: str, time: int) -> bool:
        """Says whether a pod was serving at a time. Where Kubernetes has not said, its log must be recent."""
        if readiness := self.pods.readiness(pod, time):
            return readiness == "ready"
        if self.last_lines.get(pod, 0) < time - LONGEST_BACK_OFF:
            return False
        ready, success, began, stopped = (
            sign.moment.time if (sign := self.signs(kind, pod, container).last_until(time)) else 0
            for kind in ("ready", "success", "began", "stopped")
        )
        worked = max(ready, success if success >= time - EPISODE_GAP else 0)
        return bool(worked) and worked >= began and worked > stopped

    def is_sidecar(self, pod: str, container: str, since: int) -> bool:
        """Says whether a container is no server, and another of its pod has answered requests since a time."""
        own = [start for start in self.starts_by_pod.get(pod, ()) if start.summary.run.container == container]
        if not (container and since) or any(start.is_server or start.was_ready for start in own):
            return False
        return self.signs("success", pod).first_from(since) is not None

    def good_start_before(self, time: int) -> GoodStart:
        """Gives the last start that became ready, or an empty one."""
        good = [self._earlier, *(GoodStart(start.began.time, start.took) for start in self.starts if start.took)]
        return max((each for each in good if each.began < time), default=GoodStart())

    def requests_in(self, minutes: range, containers: set[str]) -> Requests:
        """Takes the times of whole minutes. A container with no name stands for all."""
        first, stop = (bisect_left(self._requests, time, key=_time) for time in (minutes.start, minutes.stop))
        return count_requests(beat for _, name, beat in self._requests[first:stop] if {name, ""} & containers)

    def present(self, time: int) -> set[str]:
        """Gives the pods that there were at a time."""
        logging = {
            pod
            for pod, last in self.last_lines.items()
            if last >= time - EPISODE_GAP and self._first_lines[pod] <= time + MINUTE
        }
        unwatched = {pod for pod in logging if pod and not self.pods.readiness(pod)}
        return unwatched | self.pods.with_readiness("ready", "unready", time=time)

    @cached_property
    def last_lines(self) -> dict[str, int]:
        """When each pod last logged."""
        return {pod: max(start.summary.latest for start in own) for pod, own in self.starts_by_pod.items()}

    @cached_property
    def _requests(self) -> list[tuple[int, str, Beat]]:
        """The beats of requests in order, each after its time and its container."""
        beats = [(beat.last, each.run.container, beat) for each in self.summaries for beat in each.traffic.values()]
        return sorted((each for each in beats if each[2].kind in REQUESTS), key=_time)

    @cached_property
    def _first_lines(self) -> dict[str, int]:
        return {pod: min(start.began.time for start in own) for pod, own in self.starts_by_pod.items()}

    @cached_property
    def _all_signs(self) -> defaultdict[str, defaultdict[str, list[tuple[str, Sign]]]]:
        """By kind and pod, each after its container."""
        found: defaultdict[str, defaultdict[str, list[tuple[str, Sign]]]] = defaultdict(lambda: defaultdict(list))
        for start in self.starts:
            for kind, sign in _signs_of(start):
                found[kind][sign.pod].append((start.summary.run.container, sign))
        began = {pod: Signs(sign for _, sign in own) for pod, own in found["began"].items()}
        for summary in self.summaries:
            pod = summary.run.pod
            for mark in summary.marks if summary.from_kubernetes else ():
                if mark.kind == "ready":
                    start_sign = began[pod].last_until(mark.time) if pod in began else None
                    since = max(self.pods.created(pod, mark.time), start_sign.moment.time if start_sign else 0)
                    moment = Moment(mark.time, summary.run.key, mark.position)
                    found["ready"][pod].append(("", Sign(moment, pod, Moment(since, 0, mark.position))))
        return found


def _signs_of(start: Start) -> Iterator[tuple[str, Sign]]:
    pod, began = start.summary.run.pod, start.began
    yield "began", Sign(began, pod)
    for mark in start.marks:
        if (mark.kind == "ready" and mark.position >= start.ready[0].position) or "ok" in mark.facts:
            yield "ready", Sign(start.moment_of(mark), pod, began, mark.facts.get("model", ""))
        elif mark.kind == "stops":
            yield "stopped", Sign(start.moment_of(mark), pod)
    for beat in start.beats:
        for kind in _KINDS_OF_BEAT.get(beat.kind, ()):
            yield kind, Sign(Moment(beat.last, began.run, beat.position), pod)
            if beat.first_position > began.position and beat.first_position != beat.position:
                yield kind, Sign(Moment(beat.first, began.run, beat.first_position), pod)
