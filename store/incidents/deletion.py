"""Deletes incidents, and leaves word of it for the scripts that follow `/changes`."""

from dataclasses import replace

import msgspec
import sqlalchemy as sa

from store.access.scope import EVERYTHING
from store.database.tables import incidents, tombstones
from store.incidents.changes import Changes
from store.incidents.stored import COLUMNS, StoredIncident, incidents_of


def delete_incidents(
    connection: sa.Connection,
    condition: sa.ColumnElement[bool],
    most: int | None = None,
    *,
    title: str = "Deleted by retention",
) -> int:
    """Gives how many it deleted."""
    chosen = sa.select(incidents.c.id).where(condition).limit(most)
    if not connection.scalar(chosen.limit(1)):
        return 0
    changes = Changes(connection)
    deletion = incidents.delete().where(incidents.c.id.in_(connection.scalars(chosen).all()))
    rows = connection.execute(deletion.returning(*COLUMNS)).mappings().all()
    for incident in incidents_of(connection, rows, EVERYTHING):
        place = {"cluster": incident.cluster, "namespace": incident.namespace or ""}
        remains = msgspec.to_builtins(_without_logs(incident, title))
        connection.execute(tombstones.insert().values(change_id=changes.new_id(), incident=remains, **place))
    return len(rows)


def _without_logs(incident: StoredIncident, title: str) -> StoredIncident:
    return replace(
        incident,
        title=title,
        status="retracted",
        grouped_by="",
        changes=None,
        comparison=None,
        facts={},
        evidence=[],
        symptoms=[],
        exceptions=[],
        remedy="",
        target=None,
    )
