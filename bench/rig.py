"""Runs whydown and Postgres for a measurement, with their default settings, and watches what they use."""

import contextlib
import http.client
import itertools
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import psutil
import psycopg
import sqlalchemy as sa

from bench.load import Expected, check
from bench.wire import Request

WHYDOWN = [sys.executable, "-m", "whydown"]
ROUTE = "/api/v1/ingest/fluent-bit"
_numbers = itertools.count()


class Rig:
    def __init__(self, url: sa.URL, folder: Path, scale: float, rounds: int) -> None:
        self.url, self.folder, self.scale, self.rounds = url, folder, scale, rounds

    def scaled(self, size: int) -> int:
        return max(1, int(size * self.scale))

    @contextlib.contextmanager
    def database(self) -> Iterator[str]:
        name = f"bench_{next(_numbers)}"
        with psycopg.connect(self.url.render_as_string(), autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
            admin.execute("CHECKPOINT")
            try:
                yield self.url.set(database=name).render_as_string()
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextlib.contextmanager
    def server(self, *, worker: bool = True, **env: str) -> Iterator["Server"]:
        with self.database() as url:
            server = Server(url, self.folder, env, worker)
            try:
                server.warm_up()
                yield server
            finally:
                server.process.terminate()
                server.process.wait()

    def postgres_seconds(self) -> float:
        pid = int((self.folder / "postgres" / "postmaster.pid").read_text().split()[0])
        return cpu_seconds(psutil.Process(pid))


class Server:
    def __init__(self, database_url: str, folder: Path, env: dict[str, str], worker: bool) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.database_url = database_url
        environment = {**os.environ, **env, "WHYDOWN_DATABASE_URL": database_url, "WHYDOWN_LOG_LEVEL": "warning"}
        command = [*WHYDOWN, "serve", "--port", str(self.port), *["--no-worker"] * (not worker)]
        self.process = psutil.Popen(command, env=environment, cwd=folder)
        self._has_worker = worker
        self._warm_lines = 0

    def warm_up(self) -> None:
        """Waits until the worker has classified something, so that start-up is not timed."""
        line = json.dumps([{"date": 1773489600.5, "log": "KeyError: 'warm-up'"}]).encode()
        while self.process.poll() is None:
            with contextlib.suppress(ConnectionError):
                self.send([Request(line, "", 1)], "warm-up")
                break
            time.sleep(0.1)
        if self._has_worker:
            self.settle()
        self._warm_lines = 1

    def fetch(self, path: str) -> bytes:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            reply = connection.getresponse()
            if reply.status != 200:
                raise SystemExit(f"{path} gave {reply.status}: {reply.read()!r}")
            return reply.read()

    def get(self, path: str) -> Any:
        return json.loads(self.fetch(f"/api/v1/{path}"))

    def send(self, requests: Sequence[Request], cluster: str = "default", shippers: int = 4, rate: float = 0) -> None:
        """Retries a 503, as a shipper does. `rate` is in lines a second."""
        due = itertools.accumulate(
            (request.lines / rate if rate else 0 for request in requests), initial=time.monotonic()
        )
        waiting = iter(list(zip(requests, due, strict=False)))

        def ship(_shipper: int) -> None:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
                for request, when in waiting:
                    time.sleep(max(0, when - time.monotonic()))
                    while True:
                        connection.request(
                            "POST", f"{ROUTE}?cluster={cluster}", request.body, {"Content-Encoding": request.encoding}
                        )
                        reply = connection.getresponse()
                        detail = reply.read()
                        if reply.status == 200:
                            break
                        if reply.status != 503:
                            raise SystemExit(f"ingest gave {reply.status}: {detail!r}")
                        time.sleep(1)

        with ThreadPoolExecutor(shippers) as pool:
            list(pool.map(ship, range(shippers)))

    def lines_stored(self) -> int:
        return int(self.get("status")["lines_stored"]) - self._warm_lines

    def settle(self) -> None:
        while self.get("status")["lines_pending"]:
            time.sleep(0.04)

    def incidents(self, cluster: str = "default") -> list[Any]:
        page = self.get(f"incidents?cluster={cluster}")
        found: list[Any] = page["incidents"]
        while page["next_cursor"]:
            page = self.get(f"incidents?cluster={cluster}&cursor={page['next_cursor']}")
            found += page["incidents"]
        return found

    def check(self, expected: Expected, lines: int) -> None:
        check(self.incidents(), expected)
        if self.lines_stored() != lines:
            raise SystemExit(f"{self.lines_stored()} lines are stored, not {lines}")

    def peak_megabytes(self) -> list[float]:
        """Gives the server's, then the worker's."""
        statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in (self.process, *self.process.children()))
        return [int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6 for status in statuses]


def cpu_seconds(process: psutil.Process) -> float:
    """Counts its children too, living or ended."""
    total = 0.0
    for each in (process, *process.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


def database_bytes(url: str) -> int:
    with psycopg.connect(url) as connection:
        return int(next(connection.execute("SELECT pg_database_size(current_database())"))[0])


def run_scan(path: Path, expected: Expected, *flags: str | Path) -> tuple[float, float]:
    """Gives the seconds for the whole process, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    process = psutil.Popen([*WHYDOWN, "scan", "--json", *flags, path], stdout=subprocess.PIPE)
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        output = pool.submit(process.communicate)
        while not wait([output], 0.1).done:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(recursive=True))))
    seconds = time.perf_counter() - started
    check(json.loads(output.result()[0])["incidents"], expected)
    return seconds, peak / 1e6
