"""What a workload's runs say about its pods: which are ready, and which revision each belongs to."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from classifier.reading.summary import RunSummary
from classifier.records import Mark
from ingest.collectors.kubernetes import DELETED

Readiness = Literal["ready", "unready", "going", ""]
"""A pod is going once it has finished or is being deleted. Empty means that Kubernetes has not said."""
_EVER = 2**62


@dataclass
class _Namesake:
    """What Kubernetes said of one pod, of those that have had a name."""

    first: int = _EVER
    changes: list[tuple[int, bool]] = field(default_factory=list)
    """When it turned ready or unready, in order."""
    going: int | None = None
    deleted: bool = False

    def readiness(self, time: int) -> Readiness:
        if self.going is not None and self.going <= time:
            return "going"
        at = bisect_right(self.changes, (time, True))
        return "ready" if at and self.changes[at - 1][1] else "unready"


@dataclass
class _Pod:
    """The latest pod of one name, as a StatefulSet uses its names again."""

    began: int = 0
    revision: str = ""
    node: str = ""
    controller: str = ""
    marks: list[Mark] = field(default_factory=list)
    namesakes: dict[str, _Namesake] = field(default_factory=dict)
    """By uid."""

    def at(self, time: int = _EVER) -> _Namesake | None:
        born = [each for each in self.namesakes.values() if each.first <= time]
        return max(born, key=lambda each: (each.first, each.going is None, each.readiness(time)), default=None)

    def readiness(self, time: int = _EVER) -> Readiness:
        return namesake.readiness(time) if (namesake := self.at(time)) else ""

    def note(self, summary: RunSummary, mark: Mark) -> None:
        namesake = self.namesakes.setdefault(summary.origin.pod_uid, _Namesake())
        namesake.first = min(namesake.first, mark.time)
        if mark.kind == "stops":
            namesake.going = mark.time if namesake.going is None else min(namesake.going, mark.time)
            namesake.deleted |= summary.run.instance.endswith(f" {DELETED}")
        else:
            insort(namesake.changes, (mark.time, mark.kind == "ready"))


class Pods:
    def __init__(self, summaries: Sequence[RunSummary]) -> None:
        self._pods: defaultdict[str, _Pod] = defaultdict(_Pod)
        self._times: dict[tuple[str, str], list[int]] = {}
        born: dict[tuple[str, str], int] = {}
        for summary in summaries:
            if summary.began and summary.run.pod and summary.origin.revision:
                key = (summary.run.pod, summary.origin.revision)
                born[key] = min(born.get(key, summary.began), summary.began)
        for summary in sorted(
            summaries, key=lambda summary: (summary.from_kubernetes, summary.began, summary.run.instance)
        ):
            pod, origin = self._pods[summary.run.pod], summary.origin
            pod.marks += summary.marks
            pod.node = origin.node or pod.node
            for mark in summary.marks if summary.from_kubernetes else ():
                self._times.setdefault((summary.run.pod, mark.kind), []).append(mark.time)
                if mark.kind in ("ready", "stops") or "phase" in mark.facts:
                    pod.note(summary, mark)
            began = born.get((summary.run.pod, origin.revision), 0)
            if summary.run.pod and origin.revision and began >= pod.began:
                pod.began, pod.revision, pod.controller = began, origin.revision, origin.controller or origin.workload

    @property
    def names(self) -> list[str]:
        return list(self._pods)

    def marks(self, pod: str) -> list[Mark]:
        return self._pods[pod].marks

    def node(self, pod: str) -> str:
        return self._pods[pod].node if pod else ""

    def readiness(self, pod: str, time: int = _EVER) -> Readiness:
        return self._pods[pod].readiness(time) if pod in self._pods else ""

    def with_readiness(self, *wanted: Readiness, time: int = _EVER) -> set[str]:
        return {name for name, pod in self._pods.items() if pod.readiness(time) in wanted}

    def times(self, pod: str, kind: str) -> list[int]:
        """Gives when Kubernetes said that the pod was scheduled, ready or going."""
        return self._times.get((pod, kind), [])

    def created(self, pod: str, time: int) -> int:
        """Gives when the pod that had the name at that time was created, if Kubernetes has said."""
        return namesake.first if (namesake := self._pods[pod].at(time)) else 0

    def had_been_ready(self, pod: str, time: int) -> bool:
        namesake = self._pods[pod].at(time)
        return bool(namesake and any(ready for since, ready in namesake.changes if since < time))

    def going_since(self, pod: str, time: int = _EVER) -> int | None:
        return namesake.going if (namesake := self._pods[pod].at(time)) else None

    def is_deleted(self, pod: str, time: int = _EVER) -> bool:
        namesake = self._pods[pod].at(time)
        return bool(namesake and namesake.deleted and namesake.readiness(time) == "going")

    def revisions(self, controller: str) -> list[str]:
        """Gives those that a controller's pods have, the current one first."""
        own = [pod for pod in self._pods.values() if pod.revision and pod.controller == controller]
        # An undo deletes the newest pods, and may leave the old ones as they are.
        own.sort(key=lambda pod: (pod.readiness() != "going", pod.began, pod.revision), reverse=True)
        return list(dict.fromkeys(pod.revision for pod in own))

    def of_revision(self, controller: str, revision: str) -> set[str]:
        return {name for name, pod in self._pods.items() if (pod.controller, pod.revision) == (controller, revision)}

    def is_superseded(self, name: str) -> bool:
        """Says whether a pod is going away, and its controller has moved on to another revision."""
        pod = self._pods[name]
        return bool(pod.revision) and pod.readiness() == "going" and pod.revision != self.revisions(pod.controller)[0]

    @property
    def unready(self) -> int:
        return sum(pod.readiness() == "unready" for pod in self._pods.values())

    @property
    def ready(self) -> int:
        return sum(pod.readiness() == "ready" for pod in self._pods.values())

    def rollout(self, *_: object) -> None:
        """`classifier.changes.rollouts` works it out. This goes with its last caller."""
