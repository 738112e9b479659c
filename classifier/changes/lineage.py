"""Joins what the logs and Kubernetes say of a workload's starts, and tells which of them were healthy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from classifier.records import Course, Lead, Moment, PodProfile, Profiles, StartProfile
from ingest.chunk import Origin
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.timestamps import SECOND

_EVER = 2**62


@dataclass(eq=False)
class Specimen:
    """A start as its log shows it, its pod as Kubernetes does, or both."""

    pod: PodProfile | None
    start: StartProfile | None

    @cached_property
    def origin(self) -> Origin:
        return (self.pod or self._either).origin

    @cached_property
    def name(self) -> str:
        return self.start.pod if self.start else self.pod.name if self.pod else ""

    @property
    def controller(self) -> str:
        return self.origin.controller or self.origin.workload

    @property
    def version(self) -> str:
        """With no labels, an image still tells one rollout from the next."""
        return self.origin.revision or self.origin.image

    @cached_property
    def began(self) -> int:
        return self.start.began.time if self.start else self.born

    @property
    def born(self) -> int:
        return self.pod.created if self.pod else self.began

    @cached_property
    def until(self) -> int:
        return min(each.until or _EVER for each in (self.pod, self.start) if each)

    @cached_property
    def worked(self) -> bool:
        ready = (self.pod.first_ready, self.pod.last_ready) if self.pod else ()
        was_found_ready = any(time and self.began - SECOND <= time <= self.until for time in ready)
        return was_found_ready or bool(self.start and self.start.worked)

    @cached_property
    def order(self) -> tuple[object, ...]:
        return self.began, self.name, (self.start.began.run, self.start.began.position) if self.start else ()

    def is_before(self, other: "Specimen") -> bool:
        if self.start and other.start:
            return other.start.began.is_after(self.start.began)
        return self.pod is not other.pod and 0 < self.born <= other.began

    def is_like(self, other: "Specimen") -> bool:
        """A transformer is not compared with a predictor. A log with no labels may be of either."""
        controllers = {each.origin.controller for each in (self, other)}
        return "" in controllers or len(controllers) == 1

    @property
    def _either(self) -> PodProfile | StartProfile:
        known = self.start or self.pod
        assert known
        return known


class Lineage:
    """Takes the courses of all the workload's incidents."""

    def __init__(self, profiles: Profiles, courses: Iterable[Course] = ()) -> None:
        self.profiles = profiles
        self._harmful = [course for course in courses if _has_halted(course)]
        self._namesakes: defaultdict[str, list[PodProfile]] = defaultdict(list)
        for pod in sorted(profiles.pods, key=lambda pod: (pod.created, pod.origin.pod_uid)):
            self._namesakes[pod.name].append(pod)
        starts = [Specimen(self._pod_of(start), start) for start in profiles.starts]
        self._starts = sorted(starts, key=lambda each: each.order)
        self._pods = [Specimen(pod, None) for pod in profiles.pods]
        self._chosen: dict[str, list[Specimen]] = {}

    @property
    def containers(self) -> set[str]:
        return {start.container for start in self.profiles.starts} or {""}

    def specimens(self, container: str) -> list[Specimen]:
        """Gives a container's starts, and the pods that have none that worked, oldest first. No name means all."""
        if container not in self._chosen:
            starts = [each for each in self._starts if each.start and container in ("", each.start.container)]
            logged = {id(each.pod) for each in starts if each.worked}
            pods = [each for each in self._pods if id(each.pod) not in logged]
            self._chosen[container] = sorted([*starts, *pods], key=lambda each: each.order)
        return self._chosen[container]

    def failing(self, course: Course) -> Specimen | None:
        """Gives the start in which an incident's leading failure happened."""
        lead = course.latest.lead
        pod = self.pod_at(lead.run.pod, lead.sample.time, lead.origin.pod_uid)
        if lead.run.instance.startswith(KUBERNETES_PREFIX):
            found = self._last_started(lead, pod)
        else:
            found = self._logged_by(lead, fatal=bool(course.latest.crashes))
        return found or (Specimen(pod, None) if pod else None)

    def pod_at(self, name: str, time: int, uid: str = "") -> PodProfile | None:
        namesakes = self._namesakes.get(name, [])
        same = [pod for pod in namesakes if uid and pod.origin.pod_uid == uid]
        born = [pod for pod in namesakes if pod.created <= (time or _EVER)]
        return next(reversed(same or born), None)

    def is_healthy(self, specimen: Specimen, course: Course) -> bool:
        """It worked, did not fail as this incident does, and was not brought down by another."""
        if not specimen.worked or _is_victim(specimen, course):
            return False
        return not any(_failed_since_ready(specimen, each) for each in (course, *self._harmful))

    def _pod_of(self, start: StartProfile) -> PodProfile | None:
        pod = self.pod_at(start.pod, start.began.time, start.origin.pod_uid)
        return pod if pod and start.origin.pod_uid in ("", pod.origin.pod_uid) else None

    def _last_started(self, lead: Lead, pod: PodProfile | None) -> Specimen | None:
        """What Kubernetes says of a whole pod is no one container's."""
        own = [each for each in self.specimens(lead.run.container) if each.start and each.name == lead.run.pod]
        begun = [each for each in own if each.pod is pod and 0 < each.began <= lead.sample.time]
        return begun[-1] if begun and lead.run.container else None

    def _logged_by(self, lead: Lead, *, fatal: bool) -> Specimen | None:
        """A crash before the first banner, or after a stop, is that of a start which never got to its banner."""
        run, position = lead.run.key, lead.sample.position
        for each in self._starts:
            if not (start := each.start) or start.began.run != run:
                continue
            has_begun = start.began.position <= position or (start.is_first and not fatal)
            end = start.stop or start.restart
            if has_begun and (not end or position < end):
                return each
        return None


def latest_of_each_pod(specimens: Sequence[Specimen]) -> list[Specimen]:
    """Takes and gives them oldest first. Logs with no pod count as one."""
    latest = {(each.name, each.origin.pod_uid): each for each in specimens}
    return sorted(latest.values(), key=lambda each: each.order)


def _has_halted(course: Course) -> bool:
    return bool(course.crashes) or any(victim.halted for victim in course.latest.victims)


def _is_victim(specimen: Specimen, course: Course) -> bool:
    """Says whether it may have failed in the latest episode."""
    episode = course.latest
    began = specimen.start.began if specimen.start else Moment(specimen.began, 0, (0, 0, 0))
    lasts = [victim.last for victim in episode.victims if victim.pod == specimen.name]
    if not episode.start:
        restart = specimen.start and specimen.start.restart
        had_ended = restart and began.run == episode.lead.run.key and restart <= episode.lead.sample.position
        return not had_ended and any(last.is_after(began) for last in lasts)
    return specimen.until > episode.start and any(last.is_after(began) for last in lasts)


def _failed_since_ready(specimen: Specimen, course: Course) -> bool:
    """A pod that crashed once, and was then ready for good, is healthy."""
    if specimen.name not in (course.names["pods"] or [""]):
        return False
    since = specimen.pod.last_ready if specimen.pod and not specimen.start and course.crashes else specimen.began
    return any(since <= end and start < specimen.until for start, end, _ in course.episodes)
