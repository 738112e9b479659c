"""What a workload's runs say about its pods: which are ready, and which revision each belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from classifier.catalog.templates import inert
from classifier.incidents.incident import Incident, Revision, Rollout
from classifier.reading.summary import RunSummary
from classifier.records import Mark


@dataclass
class _Pod:
    """The latest pod of one name, as a StatefulSet uses its names again."""

    began: int = 0
    revision: str = ""
    image: str = ""
    node: str = ""
    kind: str = ""
    marks: list[Mark] = field(default_factory=list)
    states: dict[str, list[Mark]] = field(default_factory=dict)
    """What Kubernetes said of each pod that has had the name, by uid."""

    @property
    def state(self) -> str:
        """Gives `ready`, `stops` or `status` (not ready), or nothing if Kubernetes has not said."""
        lives = [(min(mark.time for mark in marks), _state(marks)) for marks in self.states.values()]
        return max(lives, key=lambda life: (life[0], life[1] != "stops", life[1]), default=(0, ""))[1]


def _state(marks: list[Mark]) -> str:
    """A pod that is going turns unready afterwards, and never comes back."""
    return max(marks, key=lambda mark: (mark.kind == "stops", mark.time, mark.kind == "ready")).kind


class Pods:
    def __init__(self, summaries: Sequence[RunSummary]) -> None:
        self._pods: defaultdict[str, _Pod] = defaultdict(_Pod)
        self._images: dict[str, str] = {}
        born: dict[tuple[str, str], int] = {}
        for summary in summaries:
            if summary.began and summary.origin.revision:
                key = (summary.run.pod, summary.origin.revision)
                born[key] = min(born.get(key, summary.began), summary.began)
        # What Kubernetes says of an image comes last, so that a sidecar's does not stand for the pod's.
        for summary in sorted(
            summaries, key=lambda summary: (summary.from_kubernetes, summary.began, summary.run.instance)
        ):
            pod, origin = self._pods[summary.run.pod], summary.origin
            pod.marks += summary.marks
            pod.node = origin.node or pod.node
            for mark in summary.marks if summary.from_kubernetes else ():
                if mark.kind in ("ready", "stops") or "phase" in mark.facts:
                    pod.states.setdefault(origin.pod_uid, []).append(mark)
            if origin.revision and origin.image:
                self._images[origin.revision] = origin.image
            if origin.revision and (began := born.get((summary.run.pod, origin.revision), 0)) >= pod.began:
                pod.began, pod.revision, pod.kind = began, origin.revision, origin.kind
        newest_pods = sorted(self._pods.values(), key=lambda pod: (pod.began, pod.revision), reverse=True)
        if self.ready or self.unready:
            # An undo deletes the newest pods, and may leave the old ones as they are.
            newest_pods.sort(key=lambda pod: pod.state == "stops")
        earlier = [revision for (_, revision), _ in sorted(born.items(), key=lambda item: item[1], reverse=True)]
        self._revisions = list(dict.fromkeys([*(pod.revision for pod in newest_pods if pod.revision), *earlier]))

    def marks(self, pod: str) -> list[Mark]:
        return self._pods[pod].marks

    def node(self, pod: str) -> str:
        return self._pods[pod].node if pod else ""

    def is_superseded(self, pod: str) -> bool:
        revision = self._pods[pod].revision
        return bool(revision) and revision != self._revisions[0]

    @property
    def unready(self) -> int:
        return sum(pod.state == "status" for pod in self._pods.values())

    @property
    def ready(self) -> int:
        return sum(pod.state == "ready" for pod in self._pods.values())

    def rollout(self, failing: set[str], incident: Incident) -> Rollout | None:
        failed = {self._pods[name].revision for name in failing} - {""}
        if not failed:
            return None
        revisions = []
        for revision in self._revisions[:5]:
            pods = {name: pod for name, pod in self._pods.items() if pod.revision == revision}
            counted = [name for name, pod in pods.items() if pod.state != "stops" or name in failing]
            image, superseded = self._images.get(revision), revision != self._revisions[0]
            revisions.append(Revision(revision, image, len(failing & pods.keys()), len(counted), superseded))
        good = next((revision for revision in revisions[1:] if revision.name not in failed), None)
        kind = next((self._pods[name].kind for name in sorted(failing) if self._pods[name].kind), "")
        undo = None
        if kind and good and failed == {self._revisions[0]}:
            undo = f"kubectl rollout undo -n {inert(incident.namespace)} {kind}/{inert(incident.workload)}"
        return Rollout(revisions, good.image if good else None, undo)
