"""The sums and look-ups that only the dashboard's pages need."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONPATH, aggregate_order_by

from classifier.incidents.incident import OVER, UNKNOWN
from classifier.records import HALF_HOUR
from classifier.starts.start import restarts_of, starts_of
from ingest.chunk import Workload
from ingest.timestamps import to_datetime
from store.access.scope import Scope
from store.cursors import number_of
from store.database.tables import history, incidents, queue, runs, volumes, workloads
from store.incidents.changes import ACTIVE, NEEDS_ATTENTION
from store.incidents.search import IncidentFilter, load_incidents, urgency
from store.incidents.stored import StoredIncident
from store.worker.summaries import load_marks

Activity = dict[int, int]
"""How many failures fell in each half hour, by its number since 1970."""
_MOST_RESTARTS = 500
_COUNTED = incidents.c.status != "retracted"


@dataclass
class Counts:
    rows: dict[str, int]
    """For each view of the list. A group is one row."""
    hidden_warnings: int
    latest: datetime | None
    """When a listed incident last failed."""


@dataclass
class GroupTotals:
    """Of the members that the list's filter and tab let through."""

    ids: list[int]
    workloads: int
    failures: int
    pods: int
    first_seen: datetime | None
    last_seen: datetime | None


@dataclass
class CauseCounts:
    open: int = 0
    incidents: int = 0
    failures: int = 0
    last_seen: datetime | None = None


@dataclass
class Precedent:
    """Another incident with the same cause, or an earlier time that this one was resolved."""

    id: str
    title: str
    cluster: str
    namespace: str
    workload: str
    status: str
    active_at: datetime
    resolved_at: datetime | None
    resolved_by: str | None
    how: str | None
    note: str | None


@dataclass(frozen=True, order=True)
class Restart:
    time: datetime
    pod: str


def version(connection: sa.Connection, scope: Scope) -> str:
    """Changes when an incident does, and when the first lines have been read."""
    latest = sa.select(sa.func.max(incidents.c.change_id)).where(scope.of(incidents)).scalar_subquery()
    waiting = sa.exists().where(queue.c.run_id == runs.c.id, scope.of(runs))
    read = sa.exists().select_from(volumes).where(scope.of(volumes))
    stage = sa.case((read, "read"), (waiting, "waiting"), else_="empty")
    return str(connection.scalar(sa.select(sa.func.concat(stage, latest))))


def count_rows(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, views: Mapping[str, Sequence[str]]
) -> Counts:
    """`views` names sets of statuses. Each is counted as if it were the one wanted."""
    column = incidents.c
    kind = (column.status, column.severity, column.group_id)
    query = sa.select(*kind, sa.func.count().label("size"), sa.func.max(column.active_at).label("latest"))
    kinds = connection.execute(query.where(replace(wanted, status=(), severity=()).condition(scope)).group_by(*kind))
    shown, hidden = [], []
    for each in kinds:
        if not wanted.severity or each.severity in wanted.severity:
            shown.append(each)
        elif each.severity == "warning":
            hidden.append(each)

    def rows(among: Sequence[Any], statuses: Sequence[str]) -> int:
        listed = [each for each in among if each.status in statuses]
        return len({each.group_id for each in listed} - {None}) + sum(each.size for each in listed if not each.group_id)

    return Counts(
        {name: rows(shown, statuses) for name, statuses in views.items()},
        rows(hidden, wanted.status),
        max((each.latest for each in shown if each.status in wanted.status), default=None),
    )


def count_failures(connection: sa.Connection, scope: Scope) -> int:
    return int(
        connection.scalar(sa.select(sa.func.sum(incidents.c["count"])).where(_COUNTED, scope.of(incidents))) or 0
    )


def activity_by_severity(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, half_hours: range
) -> dict[str, Activity]:
    return _activity(connection, incidents.c.severity, wanted.condition(scope), half_hours)


def activity_by_group(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, groups: Collection[str], half_hours: range
) -> dict[str, Activity]:
    return _activity(connection, incidents.c.group_id, _in_groups(scope, wanted, groups), half_hours) if groups else {}


def group_totals(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, groups: Collection[str]
) -> dict[str, GroupTotals]:
    if not groups:
        return {}
    column = incidents.c
    query = sa.select(
        column.group_id,
        sa.func.array_agg(aggregate_order_by(column.id, column.id)),
        sa.func.count((column.namespace + "/" + column.workload).collate("C").distinct()),
        sa.cast(sa.func.sum(column["count"]), sa.BigInteger),
        sa.cast(sa.func.sum(column.pod_count), sa.BigInteger),
        sa.func.min(column.first_seen),
        sa.func.max(column.last_seen),
    )
    rows = connection.execute(query.where(_in_groups(scope, wanted, groups)).group_by(column.group_id))
    return {
        str(group): GroupTotals(list(ids), workloads, failures, pods, first, last)
        for group, ids, workloads, failures, pods, first, last in rows
    }


def worst_members(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, groups: Collection[str]
) -> dict[str, tuple[StoredIncident, int]]:
    """Gives each group's worst member, and how many of its workloads are in that condition."""
    if not groups:
        return {}
    column = incidents.c
    last_recovered = column.body["recovered_at"].astext.desc().nulls_last()
    # One that was resolved by hand keeps its last condition, which says nothing of now.
    is_past = column.status.not_in(ACTIVE) & sa.func.coalesce(column.condition, "").not_in(OVER)
    query = sa.select(column.group_id, column.id, column.condition, is_past, column.namespace, column.workload)
    query = query.where(_in_groups(scope, wanted, groups)).order_by(is_past, urgency(), last_recovered, column.id)
    worst: dict[int, Any] = {}
    alike: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in connection.execute(query):
        if row[2:4] == worst.setdefault(row.group_id, row)[2:4]:
            alike[str(row.group_id)].add((row.namespace, row.workload))
    found = load_incidents(connection, scope, [row.id for row in worst.values()])
    return {each.group: (each, len(alike[each.group])) for each in found if each.group}


def counts_by_cause(connection: sa.Connection, scope: Scope) -> defaultdict[str, CauseCounts]:
    column = incidents.c
    query = sa.select(
        column.cause,
        sa.func.count().filter(column.status.in_(NEEDS_ATTENTION)),
        sa.func.count(),
        sa.cast(sa.func.sum(column["count"]), sa.BigInteger),
        sa.func.max(column.active_at),
    )
    rows = connection.execute(query.where(_COUNTED, scope.of(incidents)).group_by(column.cause))
    return defaultdict(CauseCounts, {row[0]: CauseCounts(*row[1:]) for row in rows})


def known_names(connection: sa.Connection, scope: Scope, most: int = 300) -> dict[str, list[str]]:
    """Gives clusters, namespaces and workloads for a filter to suggest."""
    column, visible = workloads.c, scope.of(workloads)
    places = connection.execute(sa.select(column.cluster, column.namespace).where(visible).distinct()).all()
    names = {
        "cluster": {cluster for cluster, _ in places},
        "namespace": {namespace for _, namespace in places},
        "workload": set(connection.scalars(sa.select(column.workload).where(visible).limit(most))),
    }
    return {kind: sorted(filter(None, values))[:most] for kind, values in names.items()}


def precedents(connection: sa.Connection, scope: Scope, incident: StoredIncident, most: int = 8) -> list[Precedent]:
    """Gives first those that someone resolved and left a note on. Unknown causes are alike by their fingerprint."""
    column = incidents.c
    resolution = _latest_entry("resolved")
    note = _latest_entry("noted")
    alike = column.fingerprint == incident.fingerprint if incident.cause.id == UNKNOWN else sa.true()
    is_itself = column.id == int(incident.id)
    outside_group = column.group_id.is_distinct_from(int(incident.group)) if incident.group else sa.true()
    # Most have never changed their status, and need no look at their history.
    explained = sa.case((column.status_at.is_(None), False), else_=_has_entry("resolved") & _has_entry("noted"))
    order = (~is_itself, ~explained, column.active_at.desc())
    chosen = (
        sa.select(column.id)
        .where(column.cause == incident.cause.id, alike, _COUNTED, scope.of(incidents))
        .where(sa.case((is_itself, _has_entry("resolved") & (column.status != "resolved")), else_=outside_group))
        .order_by(*order)
        .limit(most)
    )
    query = (
        sa.select(
            sa.cast(column.id, sa.Text),
            *(column[name] for name in ("title", "cluster", "namespace", "workload", "status", "active_at")),
            *resolution.c,
            note.c.detail,
        )
        .select_from(incidents.outerjoin(resolution, sa.true()).outerjoin(note, sa.true()))
        .where(column.id.in_(connection.scalars(chosen).all()))
    )
    return [Precedent(*row) for row in connection.execute(query.order_by(*order))]


def restarts(connection: sa.Connection, incident: StoredIncident) -> list[Restart]:
    """Gives, oldest first, the latest times that a container of its pods, or the server in one, started again."""
    workload = Workload(incident.cluster, incident.namespace or "", incident.workload)
    summaries = load_marks(connection, workload, incident.pods or [""], _MOST_RESTARTS)
    own = [each for each in summaries if each.run.container in (*incident.containers, "")]
    return sorted({Restart(to_datetime(time), pod) for time, pod in restarts_of(starts_of(own))})[-_MOST_RESTARTS:]


def _has_entry(action: str) -> sa.ColumnElement[bool]:
    return sa.exists().where(history.c.incident_id == incidents.c.id, history.c.action == action).correlate(incidents)


def _latest_entry(action: str) -> sa.FromClause:
    query = sa.select(history.c.at, history.c.actor, history.c.detail)
    query = query.where(history.c.incident_id == incidents.c.id, history.c.action == action)
    return query.order_by(history.c.id.desc()).limit(1).lateral()


def _in_groups(scope: Scope, wanted: IncidentFilter, groups: Collection[str]) -> sa.ColumnElement[bool]:
    return incidents.c.group_id.in_(list(map(number_of, groups))) & wanted.condition(scope)


def _activity(
    connection: sa.Connection, key: sa.ColumnElement[Any], condition: sa.ColumnElement[bool], half_hours: range
) -> dict[str, Activity]:
    # The planner expects a thousand pairs from each incident, and would spend longer compiling than running.
    connection.exec_driver_sql("SET LOCAL jit = off")
    inside = f"strict $[*] ? (@[0] >= {half_hours.start} && @[0] < {half_hours.stop})"
    pair = sa.func.jsonb_path_query(incidents.c.buckets, sa.cast(inside, JSONPATH), type_=incidents.c.buckets.type)
    recent = sa.func.greatest(incidents.c.active_at, incidents.c.last_seen) >= to_datetime(half_hours.start * HALF_HOUR)
    pairs = sa.select(key.label("key"), pair.label("pair")).where(condition, recent).subquery()
    number, count = (sa.cast(pairs.c.pair.op("->")(sa.literal_column(index)), sa.BigInteger) for index in "01")
    found: defaultdict[str, Activity] = defaultdict(dict)
    for name, half_hour, total in connection.execute(
        sa.select(pairs.c.key, number, sa.func.sum(count)).group_by(pairs.c.key, number)
    ):
        found[str(name)][half_hour] = int(total)
    return found
