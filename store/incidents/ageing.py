"""What time alone does to incidents: mutes end, and quiet ones resolve."""

from datetime import timedelta

import sqlalchemy as sa

from classifier.incidents import wording
from store.database.tables import incidents, mute_rules, queue, workloads
from store.incidents.changes import NEEDS_ATTENTION, Changes
from store.incidents.lifecycle import unmute
from store.reports.health import collector_times


def end_mutes(connection: sa.Connection) -> None:
    expired_rules = sa.select(mute_rules.c.id).where(mute_rules.c.until <= sa.func.now())
    is_over = (incidents.c.muted_until <= sa.func.now()) | incidents.c.mute_rule_id.in_(expired_rules)
    if connection.scalar(sa.select(sa.exists().where(incidents.c.status == "muted", is_over))):
        unmute(Changes(connection), is_over, "its time ran out")


def resolve_quiet(connection: sa.Connection, quiet_for: timedelta, silent_after: timedelta) -> None:
    """No failure means nothing while the pods are unready, or their logs are not arriving or not yet read."""
    column, collectors = incidents.c, collector_times()
    silent = sa.exists().where(
        collectors.c.cluster == workloads.c.cluster,
        collectors.c.node == workloads.c.node,
        collectors.c.last_at < sa.func.now() - silent_after,
    )
    in_doubt = sa.exists().where(
        *(workloads.c[name] == column[name] for name in ("cluster", "namespace", "workload")),
        (workloads.c.unready_pods > 0) | silent.correlate(workloads),
    )
    behind = sa.exists().where(queue.c.workload == column.workload)
    quiet = sa.select(column.id).where(
        column.status.in_(NEEDS_ATTENTION),
        # An old log that was just loaded gets its full time in view.
        sa.func.greatest(column.active_at, column.created_at, column.status_at) < sa.func.now() - quiet_for,
        ~in_doubt,
        ~behind,
    )
    if connection.scalar(quiet.limit(1)):
        changes = Changes(connection)
        for incident_id in connection.scalars(quiet.limit(500)).all():
            changes.update(incident_id, status="resolved", regressed=False)
            changes.record(incident_id, "resolved", f"no failure for {wording.duration(quiet_for)}")
