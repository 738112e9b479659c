"""Says how the input is doing: what has arrived, what waits, and who has gone quiet."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import aggregate_order_by

from classifier.incidents.incident import OVER, SEVERITIES, Condition, Severity
from ingest.chunk import Workload
from ingest.timestamps import to_datetime
from store.access.scope import EVERYTHING, Scope
from store.database.tables import collectors, incidents, queue, runs, set_aside, volumes, workloads
from store.incidents.changes import ACTIVE, NEEDS_ATTENTION
from store.incidents.search import urgency
from store.logs.turned_away import TurnedAway, list_turned_away

_PLACE = ("cluster", "namespace", "workload")


@dataclass
class Totals:
    lines_stored: int
    lines_pending: int
    """0 only when every acknowledged line is reflected in the incidents, or counted in `lines_set_aside`."""
    lines_set_aside: int
    """Stored, but the classifier failed on them."""
    bytes_received: int
    lag_seconds: float
    incidents: dict[str, int]
    """How many have each status."""
    turned_away: list[TurnedAway]
    """In the last day."""


@dataclass
class Collector:
    cluster: str
    node: str | None
    first_at: datetime
    last_at: datetime
    silent: bool


@dataclass
class WorkloadHealth:
    cluster: str
    namespace: str | None
    workload: str
    runtime: str | None
    models: list[str]
    ready_pods: int
    unready_pods: int
    severity: Severity | None
    """That of its worst open or acknowledged incident."""
    open_incidents: int
    lines_stored: int
    lines_pending: int
    lines_set_aside: int
    last_received_at: datetime | None
    collector_silent: bool
    condition: Condition | None
    """That of `worst_incident`."""
    worst_incident: str | None
    """Of those that are not resolved, the one to read first. A muted one counts: it still hurts."""
    muted_incidents: int
    ungrouped: bool
    """Its failures could not be grouped, so its incidents are out of date until a retry works."""


def totals(connection: sa.Connection, scope: Scope) -> Totals:
    counted = sa.select(_sum(volumes.c.lines), _sum(volumes.c.bytes)).where(scope.of(volumes)).subquery()
    waiting = sa.select(_sum(queue.c["count"]), _sum(queue.c.bytes), sa.func.min(queue.c.received))
    aside = sa.select(_sum(set_aside.c["count"]))
    if scope != EVERYTHING:
        waiting = waiting.join(runs, runs.c.id == queue.c.run_id).where(scope.of(runs))
        aside = aside.join(runs, runs.c.id == set_aside.c.run_id).where(scope.of(runs))
    # One statement, so that a line is seen either waiting or counted, and never both.
    both = counted.join(waiting.subquery(), sa.true()).join(aside.subquery(), sa.true())
    lines, size, pending, pending_size, oldest, unread = connection.execute(sa.select(both)).one()
    statuses = sa.select(incidents.c.status, sa.func.count()).where(scope.of(incidents)).group_by("status")
    return Totals(
        lines_stored=lines + pending,
        lines_pending=pending,
        lines_set_aside=unread,
        bytes_received=size + pending_size,
        lag_seconds=max(0, (datetime.now(UTC) - to_datetime(oldest)).total_seconds()) if oldest else 0,
        incidents=dict(connection.execute(statuses).all()),
        turned_away=list_turned_away(connection, scope),
    )


def open_by_cause(connection: sa.Connection, scope: Scope) -> list[tuple[str, str, int]]:
    """Gives cause, severity and count for the open and acknowledged incidents."""
    query = sa.select(incidents.c.cause, incidents.c.severity, sa.func.count()).where(_needs_attention(scope))
    return [(row[0], row[1], row[2]) for row in connection.execute(query.group_by("cause", "severity"))]


def collector_times() -> sa.Subquery:
    times = sa.func.min(collectors.c.first_at).label("first_at"), sa.func.max(collectors.c.last_at).label("last_at")
    return sa.select(collectors.c.cluster, collectors.c.node, *times).group_by("cluster", "node").subquery()


def list_collectors(connection: sa.Connection, scope: Scope, silent_after: timedelta) -> list[Collector]:
    """A collector is a node that has sent stamped lines. A caller limited to namespaces sees their nodes alone."""
    times = collector_times()
    query = sa.select(times, times.c.last_at < sa.func.now() - silent_after).order_by(times.c.cluster, times.c.node)
    if scope != EVERYTHING:
        visible = sa.exists().where(workloads.c.cluster == times.c.cluster, scope.of(workloads))
        query = query.where(visible.where(times.c.node == sa.any_(workloads.c.nodes)) if scope.namespaces else visible)
    return [Collector(cluster, node or None, *rest) for cluster, node, *rest in connection.execute(query)]


def list_workloads(connection: sa.Connection, scope: Scope, silent_after: timedelta) -> list[WorkloadHealth]:
    """Gives the worst first."""

    def by_workload(table: sa.Table, *values: Any, source: sa.FromClause | None = None, where: Any = True) -> Any:
        place = [table.c[name] for name in _PLACE]
        query = sa.select(*place, *values).select_from(table if source is None else source)
        return {row[:3]: row[3:] for row in connection.execute(query.where(scope.of(table), where).group_by(*place))}

    sent = by_workload(volumes, _sum(volumes.c.lines), sa.func.max(volumes.c.last_at))
    pending = by_workload(runs, _sum(queue.c["count"]), source=queue.join(runs, runs.c.id == queue.c.run_id))
    aside = by_workload(runs, _sum(set_aside.c["count"]), source=set_aside.join(runs, runs.c.id == set_aside.c.run_id))
    severities = sa.func.array_agg(incidents.c.severity.distinct())
    failing = by_workload(incidents, sa.func.count(), severities, where=_needs_attention(scope))
    muted = sa.func.count().filter(incidents.c.status == "muted")
    worst = (_of_worst(column) for column in (incidents.c.id, incidents.c.condition))
    active = by_workload(incidents, sa.func.min(urgency()), muted, *worst, where=incidents.c.status.in_(ACTIVE))
    described = {row[:3]: row for row in connection.execute(workloads.select().where(scope.of(workloads)))}
    silent = {
        (each.cluster, each.node or "") for each in list_collectors(connection, scope, silent_after) if each.silent
    }
    found = []
    for key in sorted({*sent, *pending, *active}):
        row, (lines, last_at), (waiting,) = described.get(key), sent.get(key, (0, None)), pending.get(key, (0,))
        count, levels = failing.get(key, (0, []))
        _, muted_count, worst_id, condition = active.get(key, (0, 0, None, None))
        found.append(
            WorkloadHealth(
                cluster=key[0],
                namespace=key[1] or None,
                workload=key[2],
                runtime=(row.runtime or None) if row else None,
                models=row.models if row else [],
                ready_pods=row.ready_pods if row else 0,
                unready_pods=row.unready_pods if row else 0,
                severity=min(levels, key=SEVERITIES.index, default=None),
                open_incidents=count,
                lines_stored=lines + waiting,
                lines_pending=waiting,
                lines_set_aside=aside.get(key, (0,))[0],
                last_received_at=last_at,
                collector_silent=row is not None and any((row.cluster, node) in silent for node in row.nodes),
                condition=condition,
                worst_incident=str(worst_id) if worst_id else None,
                muted_incidents=muted_count,
                ungrouped=bool(row and row.ungrouped),
            )
        )

    def order(each: WorkloadHealth) -> tuple[int, ...]:
        hurts = bool(each.worst_incident) and each.condition not in OVER
        rank = active[each.cluster, each.namespace or "", each.workload][0] if hurts else 0
        return not hurts, rank, not (each.collector_silent or each.ungrouped), not each.worst_incident

    return sorted(found, key=order)


def bytes_today(connection: sa.Connection) -> dict[Workload, int]:
    """Gives what each workload has stored since midnight, UTC, whether or not the worker has got to it."""
    today = datetime.now(UTC).date()
    counted = sa.select(*(volumes.c[name] for name in _PLACE), volumes.c.bytes).where(volumes.c.day == today)
    waiting = sa.select(*(runs.c[name] for name in _PLACE), queue.c.bytes).join(queue, runs.c.id == queue.c.run_id)
    both = sa.union_all(counted, waiting).subquery()
    query = sa.select(*(both.c[name] for name in _PLACE), _sum(both.c.bytes)).group_by(*_PLACE)
    return {Workload(*row[:3]): row[3] for row in connection.execute(query)}


def _of_worst(column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    order = (urgency(), incidents.c.status == "muted", incidents.c.active_at.desc(), incidents.c.id)
    first: sa.ColumnElement[Any] = sa.func.array_agg(aggregate_order_by(column, *order))[1]
    return first


def _needs_attention(scope: Scope) -> sa.ColumnElement[bool]:
    return incidents.c.status.in_(NEEDS_ATTENTION) & scope.of(incidents)


def _sum(column: sa.ColumnElement[Any]) -> sa.ColumnElement[int]:
    return sa.cast(sa.func.coalesce(sa.func.sum(column), 0), sa.BigInteger).label(None)
