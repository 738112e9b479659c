"""Large requests, sent directly and through a real Fluent Bit."""

import json
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import psycopg

from bench import wire
from bench.figures import show, versus
from bench.load import Expected, Pod, expected_of, make_pods
from bench.peers import copy_seconds
from bench.rig import Rig, Server, database_bytes

_CONFIG = Path(__file__).parents[1] / "deploy" / "fluent-bit.conf"


def timed_ingest(server: Server, requests: Sequence[wire.Request], expected: Expected) -> float:
    """Gives the seconds from the first byte until no line is pending."""
    started = time.perf_counter()
    server.send(requests)
    server.settle()
    seconds = time.perf_counter() - started
    server.check(expected, sum(request.lines for request in requests))
    return seconds


def bulk(rig: Rig) -> None:
    pods = make_pods(16)
    batches = wire.batches(pods, rig.scaled(2_000_000))
    lines = sum(len(batch) for _, batch in batches)
    requests = {form: [wire.request(pod, batch, form) for pod, batch in batches] for form in ("json", "msgpack")}
    rates: defaultdict[str, list[float]] = defaultdict(list)
    for _ in range(rig.rounds):
        with rig.database() as url:
            empty = database_bytes(url)
            rates["copy"].append(lines / copy_seconds(url, batches))
            row_bytes = (database_bytes(url) - empty) / lines
        for form, bodies in requests.items():
            with rig.server() as server:
                empty = database_bytes(server.database_url)
                rates[form].append(lines / timed_ingest(server, bodies, expected_of(pods)))
                own_bytes = (database_bytes(server.database_url) - empty) / lines
    show("Bulk, JSON", versus(rates["json"], rates["copy"], "`COPY`"))
    show("Bulk, gzipped msgpack", versus(rates["msgpack"], rates["copy"], "`COPY`"))
    length = sum(len(line) for _, batch in batches for _, line in batch) / lines
    show("Disk, bulk", f"**{own_bytes:.0f} B** for a line of {length:.0f} B; a row each {row_bytes:.0f} B")


def fluent_bit(rig: Rig) -> None:
    if not shutil.which("fluent-bit"):
        show("Through Fluent Bit", "skipped: `fluent-bit` is not on PATH")
        return
    pods = make_pods(16)
    folder = rig.folder / "fluent-bit"
    lines = _write_node(folder, pods, rig.scaled(1_000_000))
    before, _, output = _CONFIG.read_text().partition("[OUTPUT]")
    before = before.replace("/var/log/", f"{folder}/").replace("/var/lib/fluent-bit", f"{folder}/state")
    before = before.replace("kube.var.log.", f"kube{folder}/".replace("/", "."))
    before += f"    Kube_Meta_Preload_Cache_Dir {folder}/meta\n    Kube_URL http://127.0.0.1:1\n"
    shutil.copy(_CONFIG.with_name("fluent-bit-parsers.conf"), folder)
    own, peer = [], []
    for _ in range(rig.rounds):
        with rig.server() as server:
            names = {"HOST": "127.0.0.1", "PORT": server.port, "CLUSTER": "default", "TOKEN": "none"}
            settings = "".join(f"@SET WHYDOWN_{name}={value}\n" for name, value in names.items())

            def is_done(server: Server = server) -> bool:
                return server.lines_stored() >= lines and not server.get("status")["lines_pending"]

            own.append(lines / _ship(folder, f"{settings}{before}[OUTPUT]{output}", is_done))
            server.check(expected_of(pods), lines)
        with rig.database() as url, psycopg.connect(url, autocommit=True) as connection:
            empty, info = database_bytes(url), connection.info
            keys = {"Name": "pgsql", "Match": "*", "Host": info.host, "User": info.user, "Database": info.dbname}
            pgsql = "[OUTPUT]\n" + "".join(f"    {key} {value}\n" for key, value in keys.items())
            peer.append(lines / _ship(folder, before + pgsql, lambda: _rows(connection) >= lines))
            size = (database_bytes(url) - empty) / lines
    show("Through Fluent Bit", versus(own, peer, f"its `pgsql` output, at {size:,.0f} B a line,"))


def _write_node(folder: Path, pods: list[Pod], lines: int) -> int:
    written = 0
    (folder / "meta").mkdir(parents=True)
    for pod in pods:
        about = wire.metadata(pod)
        log = [f"{wire.runtime_stamp(at)} stdout F {line}\n" for at, line in pod.lines(lines // len(pods))]
        logs = folder / f"pods/{about['namespace_name']}_{pod.name}_{about['pod_id']}/server"
        logs.mkdir(parents=True)
        (logs / "0.log").write_text("".join(log))
        status = {"name": "server", "image": about["container_image"], "imageID": about["container_hash"]}
        description = {
            "metadata": {"name": pod.name, "uid": about["pod_id"], "labels": about["labels"]},
            "spec": {"nodeName": about["host"]},
            "status": {"containerStatuses": [{**status, "containerID": f"containerd://{about['docker_id']}"}]},
        }
        (folder / f"meta/{about['namespace_name']}_{pod.name}.meta").write_text(json.dumps(description))
        written += len(log)
    return written


def _ship(folder: Path, config: str, is_done: Callable[[], bool]) -> float:
    shutil.rmtree(folder / "state", ignore_errors=True)
    (folder / "state").mkdir()
    (folder / "config").write_text(config)
    started = time.perf_counter()
    with subprocess.Popen(["fluent-bit", "-qq", "-c", folder / "config"], stderr=subprocess.DEVNULL) as shipper:
        try:
            while not is_done():
                if shipper.poll() is not None or time.perf_counter() - started > 600:
                    raise SystemExit("Fluent Bit did not deliver; was it built with the pgsql output?")
                time.sleep(0.2)
            return time.perf_counter() - started
        finally:
            shipper.kill()


def _rows(connection: psycopg.Connection[tuple[int, ...]]) -> int:
    """Counting the rows would slow the peer down, so this asks the statistics, which may be a second behind."""
    return int(next(connection.execute("SELECT coalesce(sum(n_tup_ins), 0) FROM pg_stat_user_tables"))[0])
