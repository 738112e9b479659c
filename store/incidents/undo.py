"""Remembers what one triage action changed, so that all of it can be put back."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from classifier.classifier import Classifier
from ingest.chunk import Workload
from store.access.tokens import Caller
from store.cursors import number_of
from store.database import locks
from store.database.tables import history, incidents, mute_rules, triage_steps
from store.incidents.changes import Changes
from store.incidents.lifecycle import unmute_orphans
from store.incidents.refresh import refresh
from store.incidents.triage import ACTIONS, Conflict
from store.outages.joining import rejoin
from store.teaching.corrections import workloads_with
from store.teaching.tables import corrections
from store.worker.workloads import reopen

KEPT_FOR = timedelta(hours=1)
_PLACE = ("cluster", "namespace", "workload")
_GROUPING = ("merged", "successor_id", "corrected_cause")
_DECIDED = ("status", "dismissed", "muted_until", "muted_until_worse", "mute_rule_id", *_GROUPING)
# These follow from a decision, and whydown changes some of them by itself.
_IMPLIED = ("status_at", "regressed", "resolved_itself", "baseline", "status_before_rule", "status_before_merge")
_WHOLE_ROWS = {table.name: table for table in (history, corrections, mute_rules)}

Row = dict[str, Any]
Snapshot = dict[str, dict[int, Row]]
"""Rows as JSON, by table and id."""
Differences = dict[str, list[tuple[Row | None, Row | None]]]
"""By table: each row before and after."""


@dataclass
class Step:
    id: str = ""
    """Empty if nothing changed."""


@contextmanager
def undoable(connection: sa.Connection, caller: Caller, ids: Sequence[str] = ()) -> Iterator[Step]:
    """Takes the incidents that the action may change. The step has its id once the action is done."""
    numbers = sa.literal(list(map(number_of, ids)), sa.ARRAY(sa.BigInteger))
    named = (incidents.c.id == sa.any_(numbers)) | (incidents.c.successor_id == sa.any_(numbers))
    watched = list(connection.scalars(sa.select(incidents.c.id).where(named, caller.scope.of(incidents))))
    before, step = _snapshot(connection, caller, watched), Step()
    yield step
    if differences := _differences(before, _snapshot(connection, caller, watched)):
        step.id = uuid.uuid4().hex
        connection.execute(triage_steps.insert().values(id=step.id, actor=caller.name, differences=differences))


def undo(connection: sa.Connection, caller: Caller, classifier: Classifier, step_id: str) -> int:
    """Leaves the incidents whose state has changed since, as by a new failure, and gives their number."""
    column = triage_steps.c
    own = (column.id == step_id) & (column.actor == caller.name) & (column.at > sa.func.now() - KEPT_FOR)
    differences: Differences | None = connection.scalar(triage_steps.delete().where(own).returning(column.differences))
    if not differences:
        raise Conflict("that has been undone already, or was too long ago")
    steps = [(before, after) for before, after in differences.pop(incidents.name, []) if before and after]
    regrouped = {_workload(before) for before, after in steps if _differ(before, after, _GROUPING)}
    corrected = {row["fingerprint"] for pair in differences.get(corrections.name, []) for row in pair if row}
    stale = regrouped | set(workloads_with(connection, caller.scope, corrected))
    locks.take(connection, *(locks.lane_of(each.cluster, each.namespace) for each in stale))
    changes = Changes(connection, caller.name)

    for name, pairs in differences.items():
        for before, after in pairs:
            _restore_row(changes, _WHOLE_ROWS[name], before, after)
    current = _snapshot(connection, caller, [before["id"] for before, _ in steps])[incidents.name]
    restored = [
        before
        for before, after in steps
        if before["id"] in current and not _differ(current[before["id"]], after, _DECIDED)
    ]
    for before in restored:
        _restore_incident(changes, before, current[before["id"]])
    unmute_orphans(changes)
    rejoin(changes, [before["id"] for before in restored])
    # A target's baseline is of the failures that it had, which are about to change.
    for target in {row["successor_id"] for pair in steps for row in pair if row["merged"]}:
        changes.update(target, baseline=None)
    for workload in regrouped:
        reopen(connection, workload)
    refresh(connection, stale, classifier)
    return len(steps) - len(restored)


def _snapshot(connection: sa.Connection, caller: Caller, ids: list[int]) -> Snapshot:
    wanted = sa.any_(sa.literal(ids, sa.ARRAY(sa.BigInteger)))
    fields = [incidents.c[name] for name in ("id", *_PLACE, *_DECIDED, *_IMPLIED)]
    fingerprints = sa.select(incidents.c.fingerprint).where(incidents.c.id == wanted)
    queries = {
        incidents.name: sa.select(*fields).where(incidents.c.id == wanted, caller.scope.of(incidents)),
        history.name: history.select().where(history.c.incident_id == wanted, history.c.action == "noted"),
        corrections.name: corrections.select().where(corrections.c.fingerprint.in_(fingerprints)),
        mute_rules.name: mute_rules.select().where(caller.scope.of(mute_rules)),
    }
    as_json = {name: sa.func.to_jsonb(query.subquery().table_valued(), type_=JSONB) for name, query in queries.items()}
    return {name: {row["id"]: row for row in connection.scalars(sa.select(rows))} for name, rows in as_json.items()}


def _differences(before: Snapshot, after: Snapshot) -> Differences:
    found: Differences = {}
    for name, rows in before.items():
        for key in sorted({*rows, *after[name]}):
            old, new = rows.get(key), after[name].get(key)
            if _differ(old, new, _DECIDED) if name == incidents.name and old and new else old != new:
                found.setdefault(name, []).append((old, new))
    return found


def _restore_row(changes: Changes, table: sa.Table, before: Row | None, after: Row | None) -> None:
    row = before or after or {}
    changes.connection.execute(table.delete().where(table.c.id == row["id"]))
    if before:
        changes.connection.execute(table.insert().values(_typed(changes.connection, table, before)))
    if table is history:
        changes.update(row["incident_id"])


def _restore_incident(changes: Changes, before: Row, current: Row) -> None:
    values = _typed(changes.connection, incidents, before)
    # Setting a status sets its time too, so that comes second.
    changes.update(before["id"], **{name: values[name] for name in _DECIDED})
    changes.update(before["id"], **{name: values[name] for name in _IMPLIED})
    if not _differ(before, current, ("status", "dismissed")):
        changes.record(before["id"], "undid", "the last change")
    else:
        action = "merged" if before["merged"] else "dismissed" if before["dismissed"] else ACTIONS[before["status"]]
        changes.record(before["id"], action, "by undoing the last change")


def _typed(connection: sa.Connection, table: sa.Table, row: Row) -> Row:
    """Has Postgres read its own JSON, in which times are text."""
    record = sa.func.jsonb_populate_record(sa.literal_column(f"NULL::{table.name}"), sa.literal(row, JSONB))
    return dict(connection.execute(sa.select(record.table_valued(*row))).mappings().one())


def _differ(one: Row, other: Row, names: Sequence[str]) -> bool:
    return any(one[name] != other[name] for name in names)


def _workload(row: Row) -> Workload:
    return Workload(*(row[name] for name in _PLACE))
