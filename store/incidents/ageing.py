"""What time alone does to incidents: mutes end, and those that have recovered or fallen quiet resolve."""

from datetime import timedelta

import sqlalchemy as sa

from classifier.incidents import wording
from classifier.starts.stalls import HUNG, STALLED
from ingest.timestamps import MINUTE
from store.database.connection import now_of
from store.database.tables import incidents, mute_rules, queue, runs, workloads
from store.incidents.changes import NEEDS_ATTENTION, Changes
from store.incidents.lifecycle import unmute
from store.reports.health import collector_times

_USUAL_WAIT = MINUTE


def end_mutes(connection: sa.Connection) -> None:
    expired_rules = sa.select(mute_rules.c.id).where(mute_rules.c.until <= sa.func.now())
    is_over = (incidents.c.muted_until <= sa.func.now()) | incidents.c.mute_rule_id.in_(expired_rules)
    if connection.scalar(sa.select(sa.exists().where(incidents.c.status == "muted", is_over))):
        unmute(Changes(connection), is_over, "its time ran out")


def resolve_recovered(connection: sa.Connection, after: timedelta) -> None:
    """The time counts from when whydown saw the recovery, as a node's clock may be wrong."""
    column = incidents.c
    has_lasted = sa.func.greatest(column.condition_at, column.status_at) <= sa.func.now() - after
    for condition, words in (("recovered", "recovered for"), ("gone", "gone for")):
        _resolve(connection, (column.condition == condition) & has_lasted, f"{words} {wording.duration(after)}")


def resolve_quiet(connection: sa.Connection, quiet_for: timedelta, silent_after: timedelta) -> None:
    """No failure means nothing while the pods are unready, or their logs are not arriving or not yet read."""
    column, collectors = incidents.c, collector_times()
    silent = sa.exists().where(
        collectors.c.cluster == workloads.c.cluster,
        collectors.c.node == sa.any_(workloads.c.nodes),
        collectors.c.last_at < sa.func.now() - silent_after,
    )
    in_doubt = sa.exists().where(
        *(workloads.c[name] == column[name] for name in ("cluster", "namespace", "workload")),
        (workloads.c.unready_pods > 0) | silent.correlate(workloads),
    )
    # An old log that was just loaded gets its full time in view.
    is_quiet = sa.func.greatest(column.active_at, column.created_at, column.status_at) < sa.func.now() - quiet_for
    # A stall is one failure, however long it lasts.
    is_stuck = column.cause.in_((HUNG, STALLED)) & column.condition.is_not_distinct_from("down")
    _resolve(connection, is_quiet & ~in_doubt & ~is_stuck, f"no failure for {wording.duration(quiet_for)}")


def _resolve(connection: sa.Connection, condition: sa.ColumnElement[bool], why: str) -> None:
    due = sa.select(incidents.c.id).where(incidents.c.status.in_(NEEDS_ATTENTION), condition, ~_is_behind(connection))
    if connection.scalar(due.limit(1)):
        changes = Changes(connection)
        for incident_id in connection.scalars(due.limit(500)).all():
            changes.update(incident_id, status="resolved", regressed=False, resolved_itself=True)
            changes.record(incident_id, "resolved", why)


def _is_behind(connection: sa.Connection) -> sa.ColumnElement[bool]:
    """A busy workload always has some lines waiting. If one of those is a failure, it reopens the incident."""
    column = incidents.c
    overdue = sa.exists().where(
        queue.c.received < now_of(connection) - _USUAL_WAIT,
        queue.c.run_id == runs.c.id,
        (runs.c.workload == column.workload) & (runs.c.cluster == column.cluster),
        column.namespace.in_((runs.c.namespace, "")),
    )
    same_place = (workloads.c[name] == column[name] for name in ("cluster", "namespace", "workload"))
    return overdue | sa.exists().where(*same_place, workloads.c.ungrouped)
