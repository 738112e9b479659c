"""Works out again the outages of incidents whose ties have changed, and writes what differs."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from classifier.incidents.outages import Member, join, span_of
from classifier.incidents.ties import Ties
from ingest.chunk import Workload
from ingest.timestamps import from_datetime
from store.database.tables import incidents
from store.incidents.changes import Changes
from store.outages.services import KnownServices
from store.outages.tables import ties

TIES = "ties"
"""A key of an incident's stored body."""
Row = Mapping[Any, Any]
_READ = ("id", "cluster", "namespace", "workload", "fingerprint", "status", "status_at", "dismissed", "group_id")
_MEMBERS = sa.select(*(incidents.c[name] for name in _READ), ties).select_from(incidents.outerjoin(ties))


def has_new_ties(stored: Row | None, row: Row) -> bool:
    """Takes an incident's columns as they were, and as they will be."""
    if not stored or stored["status"] == "retracted":
        return bool(row["body"].get(TIES))
    # A body that the first release stored lacks the key.
    return bool(stored["body"].get(TIES, ...) != row["body"].get(TIES, ...))


def rejoin(changes: Changes, ids: Collection[int]) -> None:
    """Takes the incidents whose ties have changed, or that were retracted, brought back or dismissed."""
    if not ids:
        return
    _save_ties(changes.connection, ids)
    rows = _with_neighbours(changes.connection, ids)
    # One that was grouped before an upgrade has no ties until its workload is next worked out, and its group waits.
    waiting = {row["id"]: row["group_id"] for row in rows if not row["ties"] and row["id"] not in ids}
    members = {_member(row): row for row in rows if row["ties"]}
    places: dict[int, tuple[int | None, int | None]] = {}
    taken: set[int | None] = {None}
    for outage in sorted(join(list(members)), key=len, reverse=True):
        lead, *fallout = (members[each] for each in outage)
        former = Counter(row["group_id"] for row in (lead, *fallout) if row["group_id"] not in taken)
        group_id = former.most_common(1)[0][0] if former else changes.new_id()
        taken.add(group_id)
        places |= {lead["id"]: (group_id, None)} | {row["id"]: (group_id, lead["id"]) for row in fallout}
    undecided = set(waiting.values())
    for row in rows:
        stays = row["id"] in waiting or (row["ties"] and row["group_id"] in undecided)
        group_id, lead_id = places.get(row["id"], (row["group_id"] if stays else None, None))
        if (group_id, lead_id) != (row["group_id"], row["lead_id"]):
            changes.update(row["id"], group_id=group_id)
            changes.connection.execute(ties.update().where(ties.c.incident_id == row["id"]).values(lead_id=lead_id))


def incidents_tied_by(connection: sa.Connection, cluster: str, keys: Collection[str]) -> list[int]:
    return list(connection.scalars(sa.select(ties.c.incident_id).where(ties.c["keys"].overlap(_in(cluster, keys)))))


def _save_ties(connection: sa.Connection, ids: Collection[int]) -> None:
    column = incidents.c
    place = (column.id, column.cluster, column.namespace, column.body["pods"].label("pods"))
    query = sa.select(*place, column.body[TIES].label("ties")).where(_among(column.id, ids))
    known, values = KnownServices(connection), []
    for row in connection.execute(query.where(column.status != "retracted")).all():
        if row.ties:
            own = known.complete(msgspec.convert(row.ties, Ties), row.cluster, row.namespace, row.pods)
            since, until = span_of(own)
            keys = _in(row.cluster, {*own.shares, *own.needs, *own.breaks})
            values.append({"incident_id": row.id, "ties": own, "keys": keys, "since": since, "until": until})
    if untied := set(ids) - {each["incident_id"] for each in values}:
        connection.execute(ties.delete().where(_among(ties.c.incident_id, untied)))
    if values:
        statement = insert(ties)
        update = {name: statement.excluded[name] for name in ("ties", "keys", "since", "until")}
        connection.execute(statement.on_conflict_do_update(index_elements=["incident_id"], set_=update), values)


def _with_neighbours(connection: sa.Connection, ids: Collection[int]) -> Sequence[Row]:
    """Gives the incidents, those that they are or may be in an outage with, and theirs in turn."""
    found: dict[int, Row] = {}
    wanted = set(ids)
    while wanted:
        rows = connection.execute(_MEMBERS.where(_among(incidents.c.id, wanted))).mappings().all()
        found |= {row["id"]: row for row in rows}
        wanted = _neighbours(connection, rows) - found.keys()
    return [found[key] for key in sorted(found)]


def _neighbours(connection: sa.Connection, rows: Sequence[Row]) -> set[int]:
    found: set[int] = set()
    if groups := {row["group_id"] for row in rows} - {None}:
        found.update(connection.scalars(sa.select(incidents.c.id).where(_among(incidents.c.group_id, groups))))
    if tied := [row for row in rows if row["ties"]]:
        query = sa.select(ties.c.incident_id).where(
            ties.c["keys"].overlap(sorted({key for row in tied for key in row["keys"]})),
            ties.c.since <= max(row["until"] for row in tied),
            ties.c.until >= min(row["since"] for row in tied),
        )
        found.update(connection.scalars(query))
    return found


def _member(row: Row) -> Member:
    own = msgspec.convert(row["ties"], Ties)
    if row["status"] == "resolved" and row["status_at"]:
        # It may never be seen to recover, but it explains nothing that began after it was resolved.
        own = msgspec.structs.replace(own, until=min(own.until, from_datetime(row["status_at"])))
    return Member(
        Workload(row["cluster"], row["namespace"], row["workload"]), row["fingerprint"], own, row["dismissed"]
    )


def _in(cluster: str, keys: Collection[str]) -> list[str]:
    return sorted(f"{cluster} {key}" for key in keys)


def _among(column: sa.ColumnElement[int], ids: Collection[int]) -> sa.ColumnElement[bool]:
    return column == sa.any_(sa.literal(list(ids), sa.ARRAY(sa.BigInteger)))
