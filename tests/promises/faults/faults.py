"""The faults. Each takes the rig, a random source, and `load`, which starts the next share of the traffic.

One that returns False found nothing to hit, and is not counted.
"""

import contextlib
import signal
import time

import psycopg

from tests.promises.faults.postgres import FAST, IMMEDIATE
from tests.promises.faults.processes import kill
from tests.promises.faults.proxy import Trap

_INGEST, _WORKER, _COMMIT = b"INSERT INTO digests", b"DELETE FROM queue", b"COMMIT\0"


def kill_server(rig, rng, load):
    replica = rng.choice(rig.replicas)
    rig.wait_for(replica.is_ready)
    load()
    kill(replica.process.pid, *(replica.workers() if rng.random() < 0.5 else []))
    replica.process.wait()


def kill_worker(rig, rng, load):
    """Kills every worker, when one is in the middle of a batch."""
    load()
    holds_a_lane = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid < 64 AND granted"
    workers = [pid for replica in rig.replicas for pid in replica.workers()]
    if not _within(10, lambda: rig.database.primary.query(holds_a_lane)):
        return False
    kill(*workers)
    return bool(workers)


def stop_postgres_fast(rig, rng, load):
    _restart_postgres(rig, load, FAST)


def stop_postgres_immediately(rig, rng, load):
    _restart_postgres(rig, load, IMMEDIATE)


def kill_postgres(rig, rng, load):
    _restart_postgres(rig, load, signal.SIGKILL)


def fill_disk(rig, rng, load):
    primary = rig.database.primary
    before = primary.log.read_text().count("No space left on device")
    primary.disk.fill()
    load()
    was_felt = _within(5, lambda: primary.log.read_text().count("No space left on device") > before)
    time.sleep(rng.uniform(0.2, 1))
    primary.disk.free()
    primary.start()
    return was_felt


def cut_all_connections(rig, rng, load):
    load()
    for proxy in (rig.database_proxy, *(replica.proxy for replica in rig.replicas)):
        proxy.cut()


def cut_request(rig, rng, load):
    return _spring(rng.choice(rig.replicas).proxy, Trap(b"\x1f\x8b\x08", delivers=0.9), load)


def cut_reply(rig, rng, load):
    return _spring(rng.choice(rig.replicas).proxy, Trap(b"HTTP/1.1 200"), load)


def cut_before_commit(rig, rng, load):
    return _spring(rig.database_proxy, Trap(_COMMIT, rng.choice([_INGEST, _WORKER])), load)


def cut_after_ingest_commit(rig, rng, load):
    return _spring(rig.database_proxy, Trap(_COMMIT, _INGEST, delivers=1), load)


def cut_after_worker_commit(rig, rng, load):
    return _spring(rig.database_proxy, Trap(_COMMIT, _WORKER, delivers=1), load)


def kill_pgbouncer(rig, rng, load):
    load()
    rig.pgbouncer.kill()
    rig.pgbouncer.start()


def fail_over(rig, rng, load):
    load()
    rig.database.fail_over()


def fail_over_after_cancelled_commits(rig, rng, load):
    return _fail_over_after(rig, load, "pg_cancel_backend")


def fail_over_after_cut_commits(rig, rng, load):
    return _fail_over_after(rig, load, "pg_terminate_backend")


def faults_for(rig):
    faults = [kill_server, kill_worker, stop_postgres_fast, stop_postgres_immediately, kill_postgres]
    faults += [cut_all_connections, cut_request, cut_reply]
    faults += [cut_before_commit, cut_after_ingest_commit, cut_after_worker_commit]
    faults += [fill_disk] if rig.database.primary.disk.can_fill else []
    faults += [kill_pgbouncer] if rig.topology.pgbouncer else []
    faults += [fail_over, fail_over_after_cancelled_commits, fail_over_after_cut_commits] * rig.topology.standby
    return {fault.__name__: fault for fault in faults}


def _restart_postgres(rig, load, how):
    load()
    rig.database.primary.stop(how)
    rig.database.primary.start()


def _spring(proxy, trap, load):
    proxy.trap = trap
    load()
    trap.sprung.wait(10)
    proxy.trap = None
    return trap.sprung.is_set()


def _fail_over_after(rig, load, interrupt):
    """An interrupted commit is visible on the primary, where its resend finds it, though the standby never got it."""
    database = rig.database
    database.cut_off_standby()
    load()
    were_waiting = _within(10, database.waiting_commits)
    for _ in range(30):
        for pid in database.waiting_commits():
            database.primary.query(f"SELECT {interrupt}({pid})")
        time.sleep(0.03)
    database.fail_over()
    return were_waiting


def _within(seconds, check):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(psycopg.OperationalError):
            if check():
                return True
        time.sleep(0.01)
    return False
