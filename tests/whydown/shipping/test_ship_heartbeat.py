"""A shipped log's silence is a stall only while its shipper lives."""

import contextlib
import gzip
import subprocess
import time

from store.access.scope import Scope
from store.worker.collectors import note_shipper
from tests.support.sites import WHYDOWN, eventually


def stuck_load(prefix=""):
    stamp = time.strftime("INFO %m-%d %H:%M:%S", time.gmtime())
    return (
        f"{prefix}{stamp} [api_server.py:1300] vLLM API server version 0.13.0\n"
        f"{prefix}Loading safetensors checkpoint shards:  10% Completed | 3/30\n"
    ).encode()


def test_only_logs_that_are_still_followed_stall(serve, tmp_path):
    server = serve(WHYDOWN_STALLED_AFTER="2s")
    command = [*WHYDOWN, "ship", "--url", server.url, "--state-dir", tmp_path / "state"]
    (folder := tmp_path / "logs").mkdir()

    with contextlib.ExitStack() as stack:

        def ship(workload, *arguments, piped=b""):
            shipper = stack.enter_context(subprocess.Popen([*command, *arguments], stdin=subprocess.PIPE, bufsize=0))
            stack.callback(shipper.kill)
            shipper.stdin.write(piped)
            eventually(lambda: server.lines(workload=workload))
            return shipper

        for name in ("killed.log", "once.log", "logs/file.log", "logs/rotated.log.1"):
            (tmp_path / name).write_bytes(stuck_load())
        (folder / "packed.gz").write_bytes(gzip.compress(stuck_load()))
        (folder / "compose.log").write_bytes(stuck_load("service-1  | ") + stuck_load("[pod/named-0/server] "))
        ship("killed", "--follow", tmp_path / "killed.log").kill()
        ship("once", tmp_path / "once.log")
        ship("unfollowed", "--workload", "unfollowed", piped=stuck_load())
        ship("midline", "--follow", "--workload", "midline", piped=stuck_load() + b"\r 20%")
        ship("file", "--follow", folder)
        ship("pipe", "--follow", "--workload", "pipe", piped=stuck_load())

        def found():
            return {each["workload"]: each["cause"]["id"] for each in server.incidents()}

        expected = dict.fromkeys(["file", "service", "named", "pipe"], "server.start-stalled")
        eventually(lambda: found().keys() >= expected.keys(), 30)
        assert found() == expected


def test_a_heartbeat_counts_only_within_the_tokens_scope(site, signatures):
    site.http.post("/api/v1/ingest/text?namespace=ml&pod=llm-0&run=one&offset=0", content=stuck_load())
    site.settle()

    def incidents_after(scope, log):
        with site.engine.begin() as connection:
            note_shipper(connection, scope, "default", log, time.time_ns() // 1000 + 2 * signatures.stalled_after)
        return [each["cause"]["id"] for each in site.incidents()]

    assert incidents_after(Scope(namespaces=("shop",)), "one") == []
    assert incidents_after(Scope(cluster="edge"), "one") == []
    assert incidents_after(Scope(), "on") == []
    assert incidents_after(Scope(namespaces=("ml",)), "one") == ["server.start-stalled"]
