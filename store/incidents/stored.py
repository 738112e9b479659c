"""An incident as the server shows it: what the classifier gave, and what has happened to it since."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

import msgspec
import sqlalchemy as sa

from classifier.incidents.incident import Incident
from classifier.records import HALF_HOUR
from ingest.chunk import NODE_PREFIX
from ingest.timestamps import to_datetime
from store.access.scope import Scope
from store.database.tables import incidents
from store.incidents.changes import ACTIVE
from store.incidents.rows import MAY_BLAME_NODE
from store.outages.tables import ties

Status = Literal["open", "acknowledged", "muted", "resolved", "retracted"]
_COPIED = (
    *("status", "status_at", "regressed", "dismissed", "merged", "muted_until", "muted_until_worse"),
    *("created_at", "updated_at", "active_at"),
)
COLUMNS = [
    incidents.c[name]
    for name in ("id", "body", "buckets", "target", "group_id", "successor_id", "change_id", "mute_rule_id", *_COPIED)
]


@dataclass
class HalfHour:
    start: datetime
    count: int


@dataclass(kw_only=True)
class StoredIncident(Incident):
    id: str
    status: Status
    status_at: datetime | None
    regressed: bool
    dismissed: bool
    """Someone marked it as not a failure."""
    merged: bool
    muted_until: datetime | None
    muted_until_worse: bool
    successor: str | None
    """For a retracted incident, the one that has its failures now."""
    group: str | None
    target: str | None
    """The host, bucket, identity or node that a group's incidents share."""
    created_at: datetime
    updated_at: datetime
    active_at: datetime
    """Like `last_seen`, but arrival time stands in for a missing or future log time."""
    mute_rule: str | None = None
    activity: list[HalfHour] = field(default_factory=list)
    group_size: int = 1
    node_incidents: list[str] = field(default_factory=list)
    """The active incidents of its pods' nodes, which may be to blame."""


def incidents_of(connection: sa.Connection, rows: Sequence[sa.RowMapping], scope: Scope) -> list[StoredIncident]:
    """Takes rows of COLUMNS."""
    found = [_incident(row) for row in rows]
    if group_ids := {row["group_id"] for row in rows} - {None}:
        members = sa.select(incidents.c.group_id, sa.func.count()).where(incidents.c.group_id.in_(group_ids))
        sizes = dict(connection.execute(members.where(scope.of(incidents)).group_by("group_id")).all())
        for incident, row in zip(found, rows, strict=True):
            incident.group_size = sizes.get(row["group_id"], 1)
    _link_leads(connection, [each for each in found if each.group], scope)
    _link_nodes(connection, [each for each, row in zip(found, rows, strict=True) if _may_blame_node(row)], scope)
    return found


def _incident(row: sa.RowMapping) -> StoredIncident:
    own: dict[str, Any] = {name: row[name] for name in _COPIED}
    for name, column in (("id", "id"), ("successor", "successor_id"), ("group", "group_id"), ("target", "target")):
        own[name] = str(row[column]) if row[column] else None
    own["mute_rule"] = str(row["mute_rule_id"]) if row["mute_rule_id"] else None
    # Built again, or a field that an older body lacks would be left out of the JSON, and not given its default.
    incident = replace(msgspec.convert(row["body"] | own, StoredIncident))
    incident.activity = [HalfHour(to_datetime(number * HALF_HOUR), count) for number, count in row["buckets"]]
    return incident


def _link_leads(connection: sa.Connection, found: list[StoredIncident], scope: Scope) -> None:
    """A lead that the caller may not see is not named."""
    if not found:
        return
    query = sa.select(ties.c.incident_id, incidents.c.id).join(incidents, incidents.c.id == ties.c.lead_id)
    query = query.where(ties.c.incident_id.in_([int(each.id) for each in found]), scope.of(incidents))
    leads = {str(own): str(lead) for own, lead in connection.execute(query)}
    for incident in found:
        incident.caused_by = leads.get(incident.id)


def _may_blame_node(row: sa.RowMapping) -> bool:
    # A body that version 0.1 stored lacks the key until its workload is next refreshed.
    return MAY_BLAME_NODE in row["body"] or (row["target"] or "").startswith("node ")


def _link_nodes(connection: sa.Connection, found: list[StoredIncident], scope: Scope) -> None:
    found = [each for each in found if each.nodes and not each.workload.startswith(NODE_PREFIX)]
    if not found:
        return
    names = {NODE_PREFIX + node for incident in found for node in incident.nodes}
    query = sa.select(incidents.c.id, incidents.c.cluster, incidents.c.workload).where(
        incidents.c.workload.in_(names), incidents.c.status.in_(ACTIVE), scope.of(incidents)
    )
    for incident_id, cluster, workload in connection.execute(query.order_by(incidents.c.id)):
        for incident in found:
            if incident.cluster == cluster and workload.removeprefix(NODE_PREFIX) in incident.nodes:
                incident.node_incidents.append(str(incident_id))
