"""Forgets the failures and marks that are older than incidents are kept for."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from classifier.classifier import Classifier
from classifier.reading.summary import RunSummary
from classifier.records import Mark
from classifier.starts.start import starts_of
from ingest.chunk import Workload, workload_of
from ingest.timestamps import from_datetime
from store.database import locks
from store.database import tables as t
from store.database.tables import NEVER
from store.incidents.deletion import delete_incidents
from store.incidents.refresh import refresh
from store.worker.pods import PodKey, note_changes
from store.worker.runs import MARKS, TALLY, Runs, load_bookmarks, load_runs, runs_of_workloads
from store.worker.span import Span
from store.worker.summaries import runs_during

_INCIDENTS_AT_ONCE = 500


def expire_failures(engine: sa.Engine, classifier: Classifier, oldest: datetime) -> None:
    """An incident counts the failures that arrived since `oldest`, and goes with the last of them."""
    before = from_datetime(oldest)
    with engine.connect() as connection:
        old = sa.union(*(sa.select(table.c.run_id).where(table.c.received < before) for table in (t.tallies, t.marks)))
        workloads = {workload_of(*known) for known in load_runs(connection, connection.scalars(old).all()).values()}
    for workload in sorted(workloads):
        with engine.begin() as connection:
            _expire_in(connection, workload, classifier, before)
    column, others = t.incidents.c, t.incidents.alias()
    holds_a_merge = column.merged & sa.exists().where(others.c.id == column.successor_id)
    is_forgotten = (column.status == "retracted") & (column.updated_at < oldest) & ~holds_a_merge
    deleted = _INCIDENTS_AT_ONCE
    while deleted == _INCIDENTS_AT_ONCE:
        with engine.begin() as connection:
            deleted = delete_incidents(connection, is_forgotten, _INCIDENTS_AT_ONCE)


def _expire_in(connection: sa.Connection, workload: Workload, classifier: Classifier, before: int) -> None:
    locks.take(connection, locks.lane_of(workload.cluster, workload.namespace))
    runs = runs_of_workloads(connection, [workload])
    changes: defaultdict[PodKey, Span] = defaultdict(Span)
    for run_id, times in (
        *_expire_tallies(connection, runs, before),
        *_expire_marks(connection, workload, runs, before),
    ):
        key = workload, runs[run_id][0].pod
        changes[key] = changes[key].including(*times)
    if changes:
        own = sa.select(t.incidents.c.id).where(t.of_workload(t.incidents, workload))
        live = connection.scalars(own.where(t.incidents.c.status != "retracted")).all()
        note_changes(connection, changes)
        refresh(connection, [workload], classifier)
        delete_incidents(connection, t.incidents.c.id.in_(live) & (t.incidents.c.status == "retracted"))


def _expire_tallies(connection: sa.Connection, runs: Runs, before: int) -> list[tuple[int, list[int]]]:
    """Gives the run and the times of each that it deletes."""
    key = ("run_id", "fingerprint", "role", "bucket")
    expired = (t.tallies.c.run_id == _any(runs)) & (t.tallies.c.received < before)
    connection.execute(t.packs.delete().where(expired, *(t.packs.c[name] == t.tallies.c[name] for name in key)))
    rows = connection.execute(t.tallies.delete().where(expired).returning(t.tallies.c.run_id, t.tallies.c.tally))
    tallies = [(run_id, TALLY.decode(encoded)) for run_id, encoded in rows]
    return [(run_id, [tally.first, tally.last]) for run_id, tally in tallies]


def _expire_marks(
    connection: sa.Connection, workload: Workload, runs: Runs, before: int
) -> list[tuple[int, list[int]]]:
    """A run that goes on keeps its latest start, however old: without it, its silent exit would be missed."""
    live = connection.scalars(sa.select(t.pods.c.pod).where(t.of_workload(t.pods, workload), t.pods.c.live)).all()
    standing = {run_id for run_id, *_ in runs_during(connection, workload, live, range(NEVER, NEVER))}
    bookmarks = load_bookmarks(connection, runs)
    with_old_marks = sa.select(t.marks.c.run_id).where(t.marks.c.run_id == _any(runs), t.marks.c.received < before)
    rows = connection.execute(t.marks.select().where(t.marks.c.run_id.in_(with_old_marks)))
    by_run: defaultdict[int, list[tuple[sa.Row[Any], list[Mark]]]] = defaultdict(list)
    for row in rows:
        by_run[row.run_id].append((row, MARKS.decode(row.marks)))
    expired = []
    for run_id, own in by_run.items():
        goes_on = run_id in standing or (run_id in bookmarks and bookmarks[run_id].received >= before)
        starts = starts_of([RunSummary(*runs[run_id], marks=[mark for _, marks in own for mark in marks])])
        kept_from = starts[-1].began.position if starts else (-1, 0, 0)
        for row, marks in own:
            if row.received < before and not (goes_on and any(mark.position >= kept_from for mark in marks)):
                connection.execute(
                    t.marks.delete().where(t.marks.c.run_id == run_id, t.marks.c.chunk_id == row.chunk_id)
                )
                ended = bookmarks[run_id].ended if run_id in bookmarks and not goes_on else 0
                expired.append((run_id, [ended, *(mark.time for mark in marks)]))
    return expired


def _any(ids: Iterable[int]) -> sa.ColumnElement[Any]:
    return sa.any_(sa.literal(list(ids), sa.ARRAY(sa.BigInteger)))
