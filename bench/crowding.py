"""How long a shipper waits while others read."""

import asyncio
import contextlib
import time
from collections import Counter

import uvloop

from bench import wire
from bench.figures import percentile, show
from bench.load import make_pods
from bench.rig import ROUTE, Rig, Server

_READERS, _SECONDS, _EVERY = 200, 20, 0.04


def crowding(rig: Rig) -> None:
    pods = make_pods(16)
    with rig.server() as server:
        server.send([wire.request(pod, lines, "msgpack") for pod, lines in wire.batches(pods, rig.scaled(2_000_000))])
        server.settle()
        page = f"/incidents/{server.incidents()[0]['id']}"
        idle = uvloop.run(_ingest_p99(server, [], 0))[0]
        for seed, (name, paths) in enumerate(
            {"searches": ["/api/v1/logs?q=no+such+words"], "page views": ["/", page, "/logs"]}.items(), 1
        ):
            busy, answers = uvloop.run(_ingest_p99(server, paths, seed))
            read = ", ".join(f"{count} × {status}" for status, count in sorted(answers.items()))
            show(
                f"Ingest beside {_READERS} {name}",
                f"p99 {busy * 1000:.0f} ms; idle {idle * 1000:.0f} ms: **{busy / idle:.1f}×**; the readers got {read}",
            )


async def _ingest_p99(server: Server, paths: list[str], seed: int) -> tuple[float, Counter[int]]:
    answers: Counter[int] = Counter()

    async def read(path: str) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with contextlib.closing(writer):
            while True:
                writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                answers[await _status(reader)] += 1

    readers = [asyncio.create_task(read(paths[number % len(paths)])) for number in range(_READERS if paths else 0)]
    batches = wire.batches(make_pods(1, seed=10 + seed), round(_SECONDS / _EVERY) * 20, 20)
    requests, waits = [wire.request(pod, lines, "msgpack") for pod, lines in batches], []
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for request in requests:
        await asyncio.sleep(_EVERY)
        started = time.perf_counter()
        head = f"POST {ROUTE}?cluster=c{seed} HTTP/1.1\r\nHost: localhost\r\nContent-Encoding: gzip"
        writer.write(f"{head}\r\nContent-Length: {len(request.body)}\r\n\r\n".encode() + request.body)
        if (status := await _status(reader)) != 200:
            raise SystemExit(f"ingest gave {status}")
        waits.append(time.perf_counter() - started)
    writer.close()
    for task in readers:
        task.cancel()
    return percentile(waits, 99), answers


async def _status(reader: asyncio.StreamReader) -> int:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return int(head.split()[1])
