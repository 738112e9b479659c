"""Several workers on one database, and what a long queue costs them."""

import contextlib
import os
import random
import subprocess
import time
from collections.abc import Iterator
from statistics import median

import psutil
import psycopg
import sqlalchemy as sa

from bench import wire
from bench.figures import show
from bench.load import Pod, expected_of
from bench.rig import WHYDOWN, Rig, Server, cpu_seconds
from store.database import schema
from store.database.connection import create_engine
from store.worker.queue import take_batch

_FILL_QUEUE = """
INSERT INTO runs
SELECT n, 'default', 'ml', 'pod-' || n, '', '', 'workload-' || n % 10, '' FROM generate_series(0, 99) n;
INSERT INTO queue (chunk_id, run_id, order_time, order_offset, received, lane, count, bytes, workload, origin)
SELECT n, n % 100, n, 0, n, 1, 5, 700, 'workload-' || n % 10, '' FROM generate_series(1, {rows}) n
"""


def workers(rig: Rig) -> None:
    rates: dict[int, list[float]] = {1: [], 2: []}
    for _ in range(rig.rounds):
        for count, own in rates.items():
            with _stored_storm(rig, rig.scaled(800_000)) as (server, lines), _running(server, count) as fleet:
                before = rig.postgres_seconds(), sum(map(cpu_seconds, fleet)), time.perf_counter()
                _drain(server)
                own.append(lines / (time.perf_counter() - before[2]))
                postgres, python = rig.postgres_seconds() - before[0], sum(map(cpu_seconds, fleet)) - before[1]
    one, two = median(rates[1]), median(rates[2])
    costs = f"of CPU a line, the workers {python / lines * 1e6:.0f} µs and Postgres {postgres / lines * 1e6:.1f} µs"
    show(
        "A stored storm, two workers",
        f"{two / 1000:.0f}k lines/s; one {one / 1000:.0f}k: **{two / one:.2f}×**; {costs}",
    )


def killed_workers(rig: Rig) -> None:
    rng, kills = random.Random(1), 0
    with _stored_storm(rig, rig.scaled(2_400_000)) as (server, lines), _running(server, 8) as fleet:
        used = [-cpu_seconds(worker) for worker in fleet]
        deadline = time.monotonic() + 4
        while _pending(server):
            time.sleep(0.2)
            if time.monotonic() > deadline:
                victim, kills, deadline = rng.randrange(len(fleet)), kills + 1, time.monotonic() + 4
                used[victim] += cpu_seconds(fleet[victim])
                fleet[victim].kill()
                fleet[victim] = _worker(server)
        used = [earlier + cpu_seconds(worker) for earlier, worker in zip(used, fleet, strict=True)]
        with psycopg.connect(server.database_url) as connection:
            query = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
            (deadlocks,) = next(connection.execute(query))
    shares = f"{min(used) / sum(used):.0%} to {max(used) / sum(used):.0%} of the CPU time each"
    show(
        "Eight workers, killed at random",
        f"{lines:,} lines, {kills} kills: exact counts, {shares}, {deadlocks} deadlocks",
    )


def taking(rig: Rig) -> None:
    short, long = (_seconds_to_take(rig, rows) for rows in (3000, 300_000))
    show(
        "Taking a batch, 300,000 rows queued",
        f"{long * 1000:.0f} ms; with 3,000 {short * 1000:.0f} ms: **{long / short:.1f}×**",
    )


def _seconds_to_take(rig: Rig, rows: int) -> float:
    with rig.database() as url:
        schema.upgrade(engine := create_engine(url))
        with engine.begin() as connection:
            connection.execute(sa.text(_FILL_QUEUE.format(rows=rows)))
        seconds = []
        for _ in range(15):
            with engine.begin() as connection:
                started = time.perf_counter()
                take_batch(connection)
                seconds.append(time.perf_counter() - started)
        engine.dispose()
    return median(seconds)


@contextlib.contextmanager
def _stored_storm(rig: Rig, lines: int) -> Iterator[tuple[Server, int]]:
    """Sixteen pods of one workload. The incidents' counts are checked at the end."""
    pods = [
        Pod("torchserve", "storm", f"storm-7d9c6b5f48-x2l{chr(98 + n)}p", random.Random(n), step=0.01)
        for n in range(16)
    ]
    requests = [wire.request(pod, batch, "msgpack") for pod, batch in wire.batches(pods, lines, failing=1)]
    with rig.server(worker=False) as server:
        server.send(requests)
        yield server, (sent := sum(each.lines for each in requests))
        server.check(expected_of(pods), sent)


@contextlib.contextmanager
def _running(server: Server, count: int) -> Iterator[list[psutil.Popen]]:
    """The workers are kept from the queue until all have started up."""
    fleet: list[psutil.Popen] = []
    try:
        with (
            psycopg.connect(server.database_url) as gate,
            psycopg.connect(server.database_url, autocommit=True) as look,
        ):
            gate.execute("LOCK TABLE queue")
            fleet += (_worker(server) for _ in range(count))
            waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ 'RECURSIVE'"
            while next(look.execute(waiting))[0] < count:
                time.sleep(0.1)
        yield fleet
    finally:
        for worker in fleet:
            worker.kill()
            worker.wait()


def _worker(server: Server) -> psutil.Popen:
    environment = {**os.environ, "WHYDOWN_DATABASE_URL": server.database_url, "WHYDOWN_LOG_LEVEL": "warning"}
    return psutil.Popen([*WHYDOWN, "worker"], env=environment, stdin=subprocess.DEVNULL)


def _pending(server: Server) -> int:
    return int(server.get("status")["lines_pending"])


def _drain(server: Server) -> None:
    while _pending(server):
        time.sleep(0.25)
