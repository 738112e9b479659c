"""`whydown scan`: a large log, a storm and a small log."""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import median

from bench import wire
from bench.bulk import timed_ingest
from bench.figures import show, versus
from bench.load import Pod, expected_of, make_pods
from bench.peers import drain_rate
from bench.rig import Rig, run_scan

_PEER_LINES = 400_000
_RECORDING = Path(__file__).parents[1] / "tests/samples/servers/torchserve_healthy.log"
_START = datetime(2026, 3, 14, tzinfo=UTC)


def write_log(path: Path, pods: list[Pod], lines: int, failing: float = 0.01) -> int:
    """Writes one pod's lines after another's, as one workload named after the file. Gives their number."""
    written = 0
    with path.open("w") as file:
        for pod in pods:
            pod.workload = path.stem
            log = pod.lines(lines // len(pods), failing)
            while block := [line for _, line in islice(log, 50_000)]:
                file.write("\n".join(block) + "\n")
                written += len(block)
    return written


def large(rig: Rig) -> None:
    pods, path = make_pods(4), rig.folder / "large.log"
    lines = write_log(path, pods, rig.scaled(6_800_000))
    sample = [line for pod in make_pods(4) for _, line in pod.lines(_PEER_LINES // 4)]
    _compare(rig, f"`scan` of {path.stat().st_size / 1e9:.2f} GB", path, pods, lines, sample)


def requests(rig: Rig) -> None:
    """A real TorchServe logs a dozen lines for each request, each of which is looked at to count the traffic."""
    recorded = _RECORDING.read_text().splitlines()
    answers = [index for index, line in enumerate(recorded) if "POST /predictions" in line]
    lines, path = recorded[answers[0] + 1 : answers[-1] + 1], rig.folder / "requests.log"
    copies, sample = rig.scaled(4_000_000) // len(lines) + 1, []
    with path.open("w") as file:
        for copy in range(copies):
            stamp = f"{_START + timedelta(seconds=copy):%Y-%m-%dT%H:%M:%S}"
            block = [stamp + line[len(stamp) :] for line in lines]
            file.write("\n".join(block) + "\n")
            sample += block[: _PEER_LINES - len(sample)]
    _compare(rig, "`scan` of a real TorchServe's request lines", path, [], copies * len(lines), sample)


def storm(rig: Rig) -> None:
    for name, runtime in (("tracebacks", "torchserve"), ("403s", "controller")):
        pod, path = _stormy(runtime), rig.folder / "storm.log"
        lines = write_log(path, [pod], rig.scaled(600_000), failing=1)
        with path.open() as file:
            sample = [line[:-1] for line in islice(file, _PEER_LINES)]
        _compare(rig, f"Storm of {name}, `scan`", path, [pod], lines, sample)

        pod = _stormy(runtime)
        requests = [wire.request(pod, batch, "msgpack") for _, batch in wire.batches([pod], lines // 2, failing=1)]
        own, peer = [], []
        for _ in range(rig.rounds):
            with rig.server() as server:
                own.append(sum(each.lines for each in requests) / timed_ingest(server, requests, pod.expected))
            peer.append(drain_rate(sample))
        show(f"Storm of {name}, server", versus(own, peer, "Drain3"))


def small(rig: Rig) -> None:
    pods, path = make_pods(1), rig.folder / "small.log"
    lines = write_log(path, pods, 1000, failing=0.1)
    seconds = [run_scan(path, expected_of(pods))[0] for _ in range(11)][1:]
    show(f"`scan` of {lines:,} lines, whole process", f"**{median(seconds):.2f} s**")


def _stormy(runtime: str) -> Pod:
    return Pod(runtime, "storm", "storm-7d9c6b5f48-x2lqp", random.Random(1), step=0.01)


def _compare(rig: Rig, case: str, path: Path, pods: list[Pod], lines: int, sample: list[str]) -> None:
    own, peer = [], []
    for _ in range(rig.rounds):
        own.append(lines / run_scan(path, expected_of(pods))[0])
        peer.append(drain_rate(sample))
    path.unlink()
    show(case, versus(own, peer, "Drain3"))
