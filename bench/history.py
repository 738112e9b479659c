"""What one more failure, or one more pod, costs a workload that has a long past."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime

import msgspec

from bench.figures import show
from bench.rig import Rig
from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from ingest.chunk import Chunk
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.kubernetes import read_object
from store.database import schema
from store.database.connection import create_engine
from store.logs.chunks import ChunkWriter
from whydown.service.worker import Worker

_DAY, _HALF_HOUR = 86_400, 1800
_TRIALS = 10
_ERRORS = ("KeyError", "ValueError", "TypeError", "IndexError", "OSError")


def history(rig: Rig) -> None:
    now = time.time() - 600

    def errors(days: int) -> Iterator[list[Chunk]]:
        for start in range(int(now) - days * _DAY, int(now) - _HALF_HOUR + 1, _HALF_HOUR):
            yield [chunk for at, name in enumerate(_ERRORS) for chunk in _traceback(name, start + 300 * at)]

    def jobs(count: int) -> Iterator[list[Chunk]]:
        return (_job(number, now - 3600 * (1 - number / count)) for number in range(count))

    days = [rig.scaled(size) for size in (1, 30, 90)]
    costs = _costs(rig, map(errors, days), lambda trial: _traceback(_ERRORS[0], now + trial))
    _show(f"One more traceback after {', '.join(map(str, days))} days", costs)
    counts = [rig.scaled(size) for size in (200, 20_000)]
    costs = _costs(rig, map(jobs, counts), lambda trial: _job(10**6 + trial, now + trial))
    _show(f"One more healthy pod after {counts[0]:,} and {counts[1]:,} Jobs", costs)


def _costs(rig: Rig, pasts: Iterable[Iterable[list[Chunk]]], one_more: Callable[[int], list[Chunk]]) -> list[float]:
    """Gives the CPU seconds that the worker and Postgres take for one more. The databases take turns."""
    with contextlib.ExitStack() as stack:
        sites = [stack.enter_context(_filled(rig, past)) for past in pasts]
        seconds = [0.0] * len(sites)
        for trial in range(trials := rig.rounds * _TRIALS):
            for at, (writer, worker) in enumerate(sites):
                writer.write(one_more(trial))
                postgres, own = rig.postgres_seconds(), time.process_time()
                worker.drain()
                seconds[at] += time.process_time() - own + rig.postgres_seconds() - postgres
    return [each / trials for each in seconds]


@contextlib.contextmanager
def _filled(rig: Rig, past: Iterable[list[Chunk]]) -> Iterator[tuple[ChunkWriter, Worker]]:
    with rig.database() as url:
        engine = create_engine(url)
        schema.upgrade(engine)
        writer, worker = ChunkWriter(engine), Worker(engine, Classifier(load_catalog()))
        for number, chunks in enumerate(past):
            writer.write(chunks)
            if not number % 200:
                worker.drain()
        worker.drain()
        with engine.begin() as connection:
            connection.exec_driver_sql("ANALYZE")
        yield writer, worker
        engine.dispose()


def _show(case: str, costs: list[float]) -> None:
    show(case, f"{', '.join(f'{cost * 1000:.0f}' for cost in costs)} ms of CPU: **{costs[-1] / costs[0]:.2f}×**")


def _traceback(name: str, at: float) -> list[Chunk]:
    lines = [
        "Traceback (most recent call last):",
        '  File "/app/api.py", line 9, in handle',
        "    step()",
        f"{name}: no",
    ]
    return _log("api-0", [*lines, 'INFO:     10.0.0.7:51234 - "POST /v1/predict HTTP/1.1" 200 OK'], at)


def _job(number: int, at: float) -> list[Chunk]:
    name, when = f"export-{29_000_000 + number}-x7k2p", datetime.fromtimestamp(at, UTC).isoformat()
    owner = {"kind": "Job", "name": name.rpartition("-")[0]}
    pod = {
        "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": "ml",
            "uid": name,
            "creationTimestamp": when,
            "ownerReferences": [owner],
        },
        "spec": {"containers": [{"name": "main"}]},
        "status": {"phase": "Succeeded"},
    }
    return [*_log(name, ["exported 40 rows"], at), *read_object(pod, "default", time.time_ns() // 1000)]


def _log(pod: str, lines: list[str], at: float) -> list[Chunk]:
    place = {"pod_name": pod, "namespace_name": "ml", "container_name": "main", "docker_id": pod, "host": "node-1"}
    records = [{"date": at + 0.001 * (1 + n), "log": line, "kubernetes": place} for n, line in enumerate(lines)]
    return read_batch(msgspec.json.encode(records), tag="", cluster="default", received=time.time_ns() // 1000)
