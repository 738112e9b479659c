"""Makes up the logs: numbered lines, with failures whose number is known."""

from collections import Counter
from dataclasses import dataclass, field

import msgspec

from tests.support.records import NOON, records, traceback

STEP = 0.25
"""Seconds between lines, so that a line's time is its number too."""
FAILURES = {
    "deps.module-missing": traceback(),
    "gpu.out-of-memory": traceback("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", "forward"),
    "unknown": traceback("WidgetError: the widget is upside down", "turn"),
}
_PODS = [(f"team-{team}", f"model-{team}", f"model-{team}-{index}") for team in range(4) for index in range(3)]
_BATCH_SIZES = (1, 3, 10, 40, 100, 400)


@dataclass
class Pod:
    namespace: str
    workload: str
    name: str
    lines: list[str] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)

    def body(self, start, stop):
        """Gives the same bytes each time."""
        place = {"pod": self.name, "namespace": self.namespace}
        return msgspec.json.encode(records(self.lines[start:stop], start=NOON + start * STEP, step=STEP, **place))


@dataclass(eq=False)
class Batch:
    pod: Pod
    start: int
    stop: int


def write_logs(total, rng):
    """Gives pods that have `total` lines between them."""
    pods = [Pod(*names) for names in _PODS]
    for index, pod in enumerate(pods):
        size = len(range(index, total, len(pods)))
        while len(pod.lines) < size:
            for number in range(len(pod.lines), min(size, len(pod.lines) + rng.randint(80, 600))):
                pod.lines.append(f"INFO line {number} of {pod.name}: request served in {rng.randint(1, 99)} ms")
            cause = rng.choice(list(FAILURES))
            if len(pod.lines) + len(lines := FAILURES[cause].splitlines()) < size:
                pod.lines += lines
                pod.failures[cause] += 1
    return pods


def cut_into_batches(pods, rng):
    """Cuts anywhere, tracebacks included. Gives the batches roughly in order, with one in twenty very late."""
    batches = []
    for pod in pods:
        start = 0
        while start < len(pod.lines):
            batches.append(Batch(pod, start, min(len(pod.lines), start + rng.choice(_BATCH_SIZES))))
            start = batches[-1].stop
    return sorted(batches, key=lambda batch: batch.start + rng.uniform(0, 20_000 if rng.random() < 0.05 else 200))
