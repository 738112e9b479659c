"""Slow and heavy senders, against the real server."""

import contextlib
import http.client
import json
import resource
import socket
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cramjam
import msgspec
import pytest

from ingest.limits import MAX_BODY_BYTES
from tests.promises.faults.processes import HAS_PROC, peak_mebibytes
from tests.support.records import records
from tests.support.sites import Server

ROUTE = "/api/v1/ingest/fluent-bit"
HEAD = f"POST {ROUTE} HTTP/1.1\r\nHost: localhost\r\n".encode()
IMPATIENT = """
import web.receiving.bodies, whydown.cli
web.receiving.bodies.STALL_SECONDS = 1
import whydown.service.server
whydown.service.server._IDLE_SECONDS = 1
whydown.cli.main()
"""


@pytest.fixture
def impatient(database_url, tmp_path):
    env, command = {"WHYDOWN_DATABASE_URL": database_url}, [sys.executable, "-c", IMPATIENT]
    server = Server(tmp_path / "server.log", env, ["--no-worker"], command).start()
    yield server
    server.stop()


def last_words(server, *parts):
    """Sends each part after a reply to the one before. Gives what comes after the last, until the server hangs up."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        for part in parts[:-1]:
            connection.sendall(part)
            reply = http.client.HTTPResponse(connection)
            reply.begin()
            reply.read()
        with contextlib.suppress(ConnectionError):
            connection.sendall(parts[-1])
        said = b""
        with contextlib.suppress(ConnectionResetError):
            while more := connection.recv(2**16):
                said += more
    head, _, body = said.partition(b"\r\n\r\n")
    return (int(head.split()[1]), json.loads(body)["detail"]) if said else None


def test_a_connection_that_stalls_anywhere_is_refused_and_closed(impatient):
    whole, too_large = HEAD + b"Content-Length: 2\r\n\r\n[]", HEAD + b"Content-Length: 99999999\r\n\r\n"
    cases = {
        (b"",): None,
        (b"POST /api",): (408, "the headers stalled"),
        (HEAD,): (408, "the headers stalled"),
        (whole, HEAD): (408, "the headers stalled"),
        (whole[:-1],): (408, "the upload stalled"),
        (too_large, b"a little of it"): None,
        (HEAD + b"X-Long: " + b"x" * 2**20,): (431, "the headers are larger than 64 KiB"),
    }
    with ThreadPoolExecutor(len(cases)) as pool:
        assert list(pool.map(lambda parts: last_words(impatient, *parts), cases)) == list(cases.values())
    assert impatient.send("still serving")["stored"] == 1


def flood(server, bodies):
    """Sends the bodies, each with its encoding, all at once. Counts the statuses."""

    def post(request):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=300)) as connection:
            connection.request("POST", ROUTE, request[0], {"Content-Encoding": request[1]})
            return connection.getresponse().status

    with ThreadPoolExecutor(len(bodies)) as pool:
        return Counter(pool.map(post, bodies))


@pytest.mark.skipif(not HAS_PROC, reason="measuring memory needs Linux's /proc")
def test_a_flood_of_large_bodies_and_bombs_is_met_in_bounded_memory(serve):
    server = serve("--no-worker")
    large = msgspec.json.encode(records(["a line of ordinary length " * 6] * 100_000))
    bomb = bytes(cramjam.zstd.compress(b" " * 4 * MAX_BODY_BYTES))
    replies = flood(server, [(large, "identity")] * 32 + [(bomb, "zstd")] * 12)
    peak = peak_mebibytes(server.process.pid)
    print(f"32 bodies of {len(large) // 2**20} MiB and 12 bombs: {dict(replies)}, peak {peak} MiB")
    assert {200, 503} <= set(replies) <= {200, 413, 503}
    assert peak < 600
    assert flood(server, [(large, "identity")]) + flood(server, [(bomb, "zstd")]) == {200: 1, 413: 1}
    assert server.get("status")["lines_stored"] == 100_000


@pytest.mark.skipif(not HAS_PROC, reason="capping memory needs Linux")
def test_the_largest_newest_first_upload_fits_under_a_cap_and_holds_up_nobody(serve):
    server = serve("--no-worker")
    server.send("the patterns are compiled by now")
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    at_rest = int(status.partition("VmData:")[2].split()[0]) * 1024
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (at_rest + 300 * 10**6,) * 2)
    stamps = (f"2026-03-01T{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(80_000, 0, -1))
    log = "".join(f"{stamp} INFO {'a request was answered ' * 5}{n}\n" for stamp in stamps for n in range(5)).encode()
    assert len(log) > 50 * 2**20
    answered = 0
    with ThreadPoolExecutor(1) as pool:
        upload = pool.submit(server.http.post, "/api/v1/ingest/text", content=log, timeout=300)
        while not upload.done():
            server.send(["a line of a shipper " * 5] * 400, life=answered)
            answered += 1
    assert upload.result().json()["stored"] == 400_000
    assert answered > 10 and peak_mebibytes(server.process.pid) * 2**20 < 400 * 10**6
