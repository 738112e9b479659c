"""Finds incidents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import array

from classifier.incidents.incident import CONDITIONS, SEVERITIES
from store.access.scope import Scope
from store.cursors import decode_cursor, encode_cursor, number_of
from store.database.tables import history, incidents, tombstones
from store.incidents.stored import COLUMNS, StoredIncident, incidents_of
from store.outages.tables import ties
from store.terms import terms_of

Sort = Literal["attention", "last_seen", "first_seen", "count"]
_MOST_HOPS = 20
_ROW = sa.func.coalesce(incidents.c.group_id, -incidents.c.id)


class NotFound(LookupError):
    """There is no such thing, or the caller may not see it."""


@dataclass(frozen=True)
class IncidentFilter:
    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None
    node: str | None = None
    model: str | None = None
    cause: Sequence[str] = ()
    status: Sequence[str] = ()
    severity: Sequence[str] = ()
    pattern: Sequence[str] = ()
    since: datetime | None = None
    until: datetime | None = None
    q: str | None = None
    group: str | None = None
    conditions: Sequence[str] = ()
    """`unknown` stands for none."""

    def condition(self, scope: Scope) -> sa.ColumnElement[bool]:
        column = incidents.c
        # A retracted incident's failures are counted elsewhere, so it is listed only when asked for.
        parts = [scope.of(incidents), sa.true() if self.status else column.status != "retracted"]
        for name in ("cluster", "namespace", "workload", "model"):
            if (value := getattr(self, name)) is not None:
                parts.append(column[name] == value)
        for name in ("cause", "status", "severity", "pattern"):
            if values := getattr(self, name):
                parts.append(column[name].in_(values))
        if self.conditions:
            parts.append(sa.func.coalesce(column.condition, "unknown").in_(self.conditions))
        if self.node:
            parts.append(column.nodes.contains([self.node]))
        if self.since:
            parts.append(sa.func.coalesce(column.last_seen, column.active_at) >= self.since)
        if self.until:
            parts.append(sa.func.coalesce(column.first_seen, column.created_at) <= self.until)
        if self.group:
            parts.append(column.group_id == number_of(self.group))
        return sa.and_(*parts, *(sa.func.strpos(_searched(), term) > 0 for term in terms_of(self.q)))


def _searched() -> sa.ColumnElement[str]:
    """What is stored for searching, and the incident's place as the pages print it."""
    column = incidents.c
    cluster = " in " + sa.func.nullif(column.cluster, "default", type_=sa.Text)
    place = sa.func.concat(column.namespace, "/", column.workload, cluster)
    return column.search + sa.func.lower(
        sa.func.concat_ws("\n", "", place, sa.func.array_to_string(column.nodes, "\n"))
    )


@dataclass
class IncidentPage:
    incidents: list[StoredIncident]
    next_cursor: str | None


@dataclass
class Change:
    at: datetime
    incident: StoredIncident
    """As it is now. An incident that changed several times since the cursor is given once."""
    deleted: bool = False
    """Retention has deleted it. It is given as retracted, and with nothing that its logs said."""


@dataclass
class ChangePage:
    changes: list[Change]
    next_cursor: str


@dataclass
class HistoryEntry:
    at: datetime
    action: str
    actor: str
    detail: str
    id: str


def list_incidents(
    connection: sa.Connection,
    scope: Scope,
    wanted: IncidentFilter,
    *,
    sort: Sort = "attention",
    limit: int = 100,
    cursor: str | None = None,
    collapse: bool = False,
) -> IncidentPage:
    """With `collapse`, one incident stands for all the members of its group that are wanted."""
    order = [*_order(sort), -incidents.c.id]
    if collapse:
        matching = _a_row_for_each_group(sort, order)
    else:
        matching = sa.select(incidents.c.id, *(key.label(f"key{n}") for n, key in enumerate(order)))
    ranked = matching.where(wanted.condition(scope)).subquery()
    keys = list(ranked.c)[1:]
    query = sa.select(ranked.c.id, *keys).order_by(*keys).limit(limit + 1)
    if cursor:
        place = decode_cursor(sort, cursor, len(keys))
        query = query.where(sa.tuple_(*keys) > sa.tuple_(*(sa.literal(part, sa.BigInteger) for part in place)))
    places = connection.execute(query).all()
    next_cursor = encode_cursor(sort, places[limit - 1][1:]) if len(places) > limit else None
    return IncidentPage(load_incidents(connection, scope, [place.id for place in places[:limit]]), next_cursor)


def load_incidents(connection: sa.Connection, scope: Scope, ids: Sequence[int]) -> list[StoredIncident]:
    """Gives those that exist, in the order of `ids`."""
    query = sa.select(*COLUMNS).where(incidents.c.id.in_(ids), scope.of(incidents))
    rows = {row["id"]: row for row in connection.execute(query).mappings()}
    return incidents_of(connection, [rows[each] for each in ids if each in rows], scope)


def get_incident(connection: sa.Connection, scope: Scope, incident_id: str) -> StoredIncident:
    """Follows an absorbed or merged incident to the one that has its failures, so the id may differ."""
    found = load_incidents(connection, scope, [number_of(incident_id)])
    if not found:
        raise NotFound("there is no incident with this id")
    for _ in range(_MOST_HOPS):
        if not found[0].successor:
            break
        found = load_incidents(connection, scope, [int(found[0].successor)]) or found
    return found[0]


def members_of_group(connection: sa.Connection, scope: Scope, group_id: str) -> list[int]:
    query = sa.select(incidents.c.id).where(incidents.c.group_id == number_of(group_id), scope.of(incidents))
    if members := list(connection.scalars(query.order_by(incidents.c.id))):
        return members
    raise NotFound("there is no group with this id")


def leads_of(connection: sa.Connection, scope: Scope, members: Iterable[StoredIncident]) -> dict[str, StoredIncident]:
    """Gives, by id, the incidents that lead their outages."""
    ids = sorted({int(each.caused_by) for each in members if each.caused_by})
    return {each.id: each for each in load_incidents(connection, scope, ids)} if ids else {}


def merged_into(connection: sa.Connection, scope: Scope, incident_id: str) -> list[StoredIncident]:
    query = sa.select(incidents.c.id).where(incidents.c.successor_id == int(incident_id), incidents.c.merged)
    return load_incidents(connection, scope, list(connection.scalars(query.order_by(incidents.c.id))))


def history_of(connection: sa.Connection, incident: StoredIncident) -> list[HistoryEntry]:
    query = sa.select(history.c.at, history.c.action, history.c.actor, history.c.detail, history.c.id.cast(sa.Text))
    rows = connection.execute(query.where(history.c.incident_id == int(incident.id)).order_by(history.c.id))
    return [HistoryEntry(*row) for row in rows]


def corrections(connection: sa.Connection) -> list[tuple[str, str, str]]:
    """Gives the evidence, the cause and the workload of each incident whose cause someone corrected."""
    column = incidents.c
    query = sa.select(column.body["evidence"], column.corrected_cause, column.workload)
    rows = connection.execute(query.where(column.corrected_cause.is_not(None), column.status != "retracted"))
    return [("\n".join(line["text"] for line in evidence), cause, workload) for evidence, cause, workload in rows]


def changes_since(connection: sa.Connection, scope: Scope, cursor: str | None, limit: int) -> ChangePage:
    (after,) = decode_cursor("changes", cursor, 1) if cursor else (0,)
    # Both tables are read up to one change, or one that commits between the two queries could be skipped.
    newest = (sa.select(sa.func.max(table.c.change_id)).scalar_subquery() for table in (incidents, tombstones))
    until = connection.scalar(sa.select(sa.func.greatest(*newest, 0)))

    def page_of(table: sa.Table, *columns: sa.ColumnElement[Any]) -> Sequence[sa.RowMapping]:
        query = sa.select(*columns).where(table.c.change_id > after, table.c.change_id <= until, scope.of(table))
        return connection.execute(query.order_by(table.c.change_id).limit(limit)).mappings().all()

    rows = page_of(incidents, *COLUMNS)
    live = zip(rows, incidents_of(connection, rows, scope), strict=True)
    changes = {row["change_id"]: Change(incident.updated_at, incident) for row, incident in live}
    for row in page_of(tombstones, *tombstones.c):
        changes[row["change_id"]] = Change(row["at"], msgspec.convert(row["incident"], StoredIncident), deleted=True)
    ids = sorted(changes)[:limit]
    return ChangePage([changes[each] for each in ids], encode_cursor("changes", [ids[-1] if ids else after]))


def _order(sort: Sort) -> list[sa.ColumnElement[Any]]:
    """Gives integers to sort by, ascending."""
    column = incidents.c
    match sort:
        case "attention":
            statuses = ("open", "acknowledged", "muted", "resolved", "retracted")
            return [_rank(column.status, statuses), urgency(), _newest(column.active_at)]
        case "last_seen":
            return [_newest(sa.func.coalesce(column.last_seen, column.active_at))]
        case "first_seen":
            return [_newest(sa.func.coalesce(column.first_seen, column.created_at))]
        case "count":
            return [-column["count"]]


def _a_row_for_each_group(sort: Sort, order: list[sa.ColumnElement[Any]]) -> sa.Select[*tuple[Any, ...]]:
    """A group ranks by what its row shows: the sum of its failures, its first failure, or else its foremost member."""

    def of_the_first(keys: Sequence[sa.ColumnElement[Any]]) -> list[sa.ColumnElement[Any]]:
        least = sa.func.min(array([sa.cast(key, sa.BigInteger) for key in keys]), type_=sa.ARRAY(sa.BigInteger))
        return [least[n + 1] for n in range(len(keys))]

    keys = of_the_first(order)
    if sort in ("count", "first_seen"):
        keys[0] = sa.cast(sa.func.sum(order[0]) if sort == "count" else sa.func.max(order[0]), sa.BigInteger)
    is_resolved, is_fallout = (
        sa.cast(each, sa.Integer) for each in (incidents.c.status == "resolved", ties.c.lead_id.is_not(None))
    )
    shown = of_the_first([is_resolved, is_fallout, urgency(), incidents.c.id])[-1]
    labelled = (key.label(f"key{n}") for n, key in enumerate(keys))
    return sa.select(shown.label("id"), *labelled).select_from(incidents.outerjoin(ties)).group_by(_ROW)


def urgency() -> sa.ColumnElement[int]:
    """Ranks by condition and then by severity, with all warnings last. The lowest comes first."""
    condition = _rank(sa.func.coalesce(incidents.c.condition, ""), [each or "" for each in CONDITIONS])
    is_warning = sa.cast(incidents.c.severity == "warning", sa.Integer)
    return (is_warning * len(CONDITIONS) + condition) * len(SEVERITIES) + _rank(incidents.c.severity, SEVERITIES)


def _rank(column: sa.ColumnElement[str], order: Sequence[str]) -> sa.ColumnElement[int]:
    return sa.case({name: rank for rank, name in enumerate(order)}, value=column)


def _newest(moment: sa.ColumnElement[Any]) -> sa.ColumnElement[int]:
    return sa.cast(sa.func.date_part("epoch", moment) * -1000, sa.BigInteger)
