"""All that is kept of a run once its lines have been read."""

from collections.abc import Hashable, Iterable

import msgspec

from classifier.failures.overflow import fold_overflow
from classifier.failures.tally import Reading
from classifier.records import Ending, Mark, Tally
from classifier.starts.traffic import Traffic
from ingest.chunk import NODE_PREFIX, Origin, Run
from ingest.collectors.kubernetes import EVENT_PREFIX, KUBERNETES_PREFIX


class RunSummary(msgspec.Struct):
    run: Run
    origin: Origin
    tallies: dict[Hashable, Tally] = {}
    marks: list[Mark] = []
    ending: Ending | None = None
    began: int = 0
    """Its first stamp."""
    opened: int = 0
    """For a container's file, which has no collector's stamps: the time on its first line."""
    traffic: Traffic = {}
    watched: int = 0
    """Up to this time, its collector would have sent any further line."""
    followed: bool = False
    """A collector may send more of it, which is not so for a file."""
    silent_since: int = 0
    """The time of a followed log's last line, or else when that arrived. It dates what has no time of its own."""

    @property
    def latest(self) -> int:
        return max(self.ending.latest, self.ending.line.time) if self.ending else 0

    @property
    def is_container(self) -> bool:
        """Only a container's id shows that two logs are two lives, and not one that was pasted twice."""
        return bool(self.run.pod) and not self.from_kubernetes and " " not in self.run.instance

    @property
    def from_kubernetes(self) -> bool:
        """Kubernetes said this; it is not a container's log."""
        return self.run.instance.startswith(KUBERNETES_PREFIX)

    @property
    def is_event(self) -> bool:
        return self.run.instance.startswith(EVENT_PREFIX)

    def add(self, reading: Reading) -> None:
        if reading.packs:
            fold_overflow(reading, {tally.fingerprint for tally in self.tallies.values()})
        for pack in reading.packs:
            known = self.tallies.get(pack.tally.key)
            self.tallies[pack.tally.key] = known.plus(pack.tally) if known else pack.tally
        self.marks += reading.marks


def best_origins(runs: Iterable[tuple[Run, Origin]]) -> dict[Run, Origin]:
    """Gives all of a pod's runs the best workload name that any of them has. An Event names a pod, not its owner."""
    runs = list(runs)
    best: dict[tuple[str, str, str], Origin] = {}
    for run, origin in sorted(runs, key=lambda pair: (pair[1].basis, pair[1].workload, pair[1].revision)):
        if run.pod and not origin.workload.startswith(NODE_PREFIX):
            best[run.cluster, run.namespace, run.pod] = origin
    return {
        run: msgspec.structs.replace(origin, workload=known.workload, basis=known.basis)
        if (known := best.get((run.cluster, run.namespace, run.pod))) and not origin.workload.startswith(NODE_PREFIX)
        else origin
        for run, origin in runs
    }


def better_origin(known: Origin, new: Origin) -> Origin:
    """A run's first batch may come before the collector has its pod's metadata."""
    best, other = (new, known) if new.basis > known.basis else (known, new)
    names = ("node", "image", "pod_uid", "revision", "kind", "controller")
    facts = {name: getattr(best, name) or getattr(other, name) for name in names}
    return msgspec.structs.replace(best, **facts)
