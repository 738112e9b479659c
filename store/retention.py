"""Deletes what is too old or too much, in short transactions that stop neither ingest nor readers."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import reduce

import msgspec
import sqlalchemy as sa

from classifier.classifier import Classifier
from classifier.records import Tally
from ingest.chunk import workload_of
from ingest.timestamps import from_datetime
from store.baselines.profiles import copy_openings
from store.baselines.tables import openings, profiles
from store.database import locks
from store.database import tables as t
from store.incidents import undo
from store.incidents.expiry import expire_failures
from store.logs import partitions
from store.logs.held_pieces import held_pieces
from store.worker.runs import TALLY, load_runs

log = logging.getLogger(__name__)
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Policy:
    logs: timedelta
    incidents: timedelta
    most_bytes: int | None = None


def apply_retention(engine: sa.Engine, policy: Policy, classifier: Classifier, now: datetime | None = None) -> None:
    """Does nothing while another replica is at it."""
    now = now or datetime.now(UTC)
    with engine.begin() as guard:
        if not locks.try_take(guard, [locks.RETENTION]):
            return
        # Lets go of that query's snapshot. Finishing a detach would wait for it, and so for itself, for ever.
        guard.exec_driver_sql("SELECT")
        logs_from = _drop_logs(engine, policy, now)
        _fold_packs(engine, _midnight(logs_from))
        oldest = min(now - policy.incidents, datetime.combine(logs_from, time(), UTC))
        expire_failures(engine, classifier, oldest)
        # An old episode that is worked out again needs the traffic of the runs that failed in it.
        has_failed = sa.exists().where(t.tallies.c.run_id == t.traffic.c.run_id)
        _delete_in_steps(engine, t.traffic, (t.traffic.c.received < _midnight(logs_from)) & ~has_failed)
        _delete_in_steps(engine, t.traffic, t.traffic.c.received < from_datetime(oldest))
        _delete_in_steps(engine, t.tombstones, t.tombstones.c.at < now - policy.incidents)
        _forget_runs(engine, _midnight(logs_from))
        # While its failures are counted, a chunk that is sent again must still be recognised.
        _delete_in_steps(engine, t.digests, t.digests.c.day < oldest.date())
        _delete_in_steps(engine, t.volumes, t.volumes.c.day < logs_from)
        _delete_in_steps(engine, t.turned_away, t.turned_away.c.last_at < now - policy.logs)
        _delete_in_steps(engine, held_pieces, held_pieces.c.at < now - policy.logs)
        _delete_in_steps(engine, t.collectors, t.collectors.c.last_at < now - policy.logs)
        _delete_in_steps(engine, t.set_aside, t.set_aside.c.at < logs_from)
        _delete_in_steps(engine, t.triage_steps, t.triage_steps.c.at < now - undo.KEPT_FOR)
        _delete_in_steps(engine, t.notices, t.notices.c.at < now - policy.logs)


def _drop_logs(engine: sa.Engine, policy: Policy, now: datetime) -> date:
    """Gives the first day whose logs are kept. Today's are, and so is any that the worker has yet to read."""
    with engine.connect() as connection:
        waiting = connection.scalar(sa.select(sa.func.min(t.queue.c.received)))
        days = partitions.table_days(connection)
    # A request that came just before midnight may not have committed yet.
    needed = min((now - timedelta(minutes=10)).date(), partitions.day_of(waiting) if waiting else date.max)
    for day in days:
        if day >= needed or (day >= (now - policy.logs).date() and not _is_too_big(engine, policy)):
            return min(day, needed)
        copy_openings(engine, day)
        partitions.drop_partition(engine, day)
        log.info("Dropped the logs that arrived on %s", day)
    return needed


def _is_too_big(engine: sa.Engine, policy: Policy) -> bool:
    if not policy.most_bytes:
        return False
    with engine.connect() as connection:
        size: int = connection.execute(sa.text("SELECT pg_database_size(current_database())")).scalar_one()
    return size > policy.most_bytes


def _fold_packs(engine: sa.Engine, before: int) -> None:
    """Replaces the packs of dropped chunks with one total for each tally."""
    is_old = t.packs.c.received < before
    with engine.connect() as connection:
        run_ids = connection.scalars(sa.select(t.packs.c.run_id).where(is_old, t.packs.c.chunk_id > 0).distinct()).all()
        runs = load_runs(connection, run_ids)
    for run_id, known in runs.items():
        with engine.begin() as connection:
            locks.take(connection, locks.lane_of(*workload_of(*known)[:2]))
            folded = t.packs.delete().where(t.packs.c.run_id == run_id, is_old)
            parts: defaultdict[object, list[tuple[Tally, int]]] = defaultdict(list)
            for encoded, received in connection.execute(folded.returning(t.packs.c.tally, t.packs.c.received)):
                tally = TALLY.decode(encoded)
                parts[tally.key].append((tally, received))
            if parts:
                connection.execute(t.packs.insert(), [_folded_row(run_id, alike) for alike in parts.values()])


def _folded_row(run_id: int, parts: list[tuple[Tally, int]]) -> dict[str, object]:
    total = reduce(Tally.plus, (tally for tally, _ in parts))
    return {
        **{name: getattr(total, name) for name in ("fingerprint", "bucket", "first", "last")},
        **dict.fromkeys(("chunk_id", "order_time", "order_offset"), 0),
        "run_id": run_id,
        "role": int(total.role),
        "received": max(received for _, received in parts),
        "tally": msgspec.msgpack.encode(total),
        "failures": msgspec.msgpack.encode([]),
    }


def _forget_runs(engine: sa.Engine, before: int) -> None:
    """Deletes the runs that have nothing left."""
    states = t.run_states.c
    unused = [~sa.exists().where(table.c.run_id == states.run_id) for table in (t.tallies, t.marks, t.queue)]
    while True:
        with engine.begin() as connection:
            ids = connection.scalars(
                sa.select(states.run_id).where(states.received < before, *unused).limit(1000)
            ).all()
            if not ids:
                break
            locks.take(connection, locks.RUNS)
            gone = t.run_states.delete().where(states.run_id.in_(ids), states.received < before, *unused)
            connection.execute(
                t.runs.delete().where(t.runs.c.id.in_(connection.scalars(gone.returning(states.run_id)).all()))
            )
    run = t.runs.c
    for table in (t.workloads, t.pods, t.episodes, t.courses, profiles, openings):
        # A node's workload has no namespace, whatever its runs have.
        in_namespace = table.c.namespace.in_((run.namespace, ""))
        has_runs = sa.exists().where(run.cluster == table.c.cluster, run.workload == table.c.workload, in_namespace)
        _delete_in_steps(engine, table, ~(has_runs.where(run.pod == table.c.pod) if table is t.pods else has_runs))


def _delete_in_steps(engine: sa.Engine, table: sa.Table, condition: sa.ColumnElement[bool]) -> None:
    address = sa.literal_column(f"{table.name}.ctid", sa.Text)
    some = sa.select(address).select_from(table).where(condition).limit(_ROWS_AT_ONCE).correlate(None)
    deleted = _ROWS_AT_ONCE
    while deleted == _ROWS_AT_ONCE:
        with engine.begin() as connection:
            statement = table.delete().where(address == sa.any_(sa.func.array(some.scalar_subquery())))
            deleted = connection.execute(statement).rowcount


def _midnight(day: date) -> int:
    return from_datetime(datetime.combine(day, time(), UTC))
