"""Deletes all that is stored of a workload, a namespace or a cluster."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from ingest.chunk import NODE_PREFIX, Workload
from ingest.errors import BadInput
from store.alerts.tables import alert_outbox, firing_alerts
from store.database import schema
from store.database.tables import chunks, incidents, runs, triage_steps
from store.incidents.changes import Changes
from store.incidents.deletion import delete_incidents
from store.incidents.search import NotFound
from store.outages.joining import rejoin
from store.purging.record import PurgeOutcome, Removed, record_purge, stop_all_but_ingest, stop_ingest, touched

_TITLE = "Deleted by a purge"
# What people set up stays, and so does the word of a deletion. Digests stay too, so that a resend adds nothing.
_KEPT = {"tokens", "mute_rules", "corrections", "purges", "tombstones"}


@dataclass(frozen=True)
class Place:
    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def of(self, table: sa.Table) -> sa.ColumnElement[bool]:
        named = sa.and_(*(table.c[name] == value for name, value in self.given.items()))
        if table is runs and self.namespace is not None:
            return named & ~runs.c.workload.startswith(NODE_PREFIX)  # A node belongs to no namespace.
        return named


def delete_place(connection: sa.Connection, place: Place, actor: str, *, preview: bool) -> PurgeOutcome:
    if not place.given or "" in place.given.values():
        raise BadInput("name a cluster, a namespace or a workload, and leave no name empty")
    if not preview:
        stop_all_but_ingest(connection)
    lines, doomed = _lines_in(connection, place), _incidents_in(connection, place)
    _check_is_one(place, {*lines, *(Workload(row.cluster, row.namespace, row.workload) for row in doomed)})
    removed = Removed(lines.total(), sum(row.status != "retracted" for row in doomed), len(lines))
    if preview:
        return PurgeOutcome(None, removed, touched(lines))
    own_runs = sa.select(runs.c.id).where(place.of(runs))
    # The bulk goes before ingest has to wait.
    connection.execute(chunks.delete().where(chunks.c.run_id.in_(own_runs)))
    _delete_incidents(connection, place, doomed)
    # They hold copies of notes, and belong to no workload. It costs others the undo of their last hour.
    connection.execute(triage_steps.delete())
    stop_ingest(connection)
    # By their columns, so that a new table cannot be forgotten.
    for table in sorted(schema.metadata.tables.values(), key=lambda table: table is runs):
        if "run_id" in table.c:
            connection.execute(table.delete().where(table.c.run_id.in_(own_runs)))
        if table.name not in _KEPT and all(name in table.c for name in place.given):
            connection.execute(table.delete().where(place.of(table)))
    return PurgeOutcome(
        str(record_purge(connection, actor, "deletion", removed, **place.given)), removed, touched(lines)
    )


def _lines_in(connection: sa.Connection, place: Place) -> Counter[Workload]:
    names = (runs.c.cluster, runs.c.namespace, runs.c.workload)
    query = sa.select(*names, sa.func.coalesce(sa.func.sum(chunks.c["count"]), 0)).where(place.of(runs))
    lines: Counter[Workload] = Counter()
    for cluster, namespace, name, count in connection.execute(
        query.outerjoin(chunks, chunks.c.run_id == runs.c.id).group_by(*names)
    ):
        lines[Workload(cluster, "" if name.startswith(NODE_PREFIX) else namespace, name)] += count
    return lines


def _incidents_in(connection: sa.Connection, place: Place) -> list[sa.Row[Any]]:
    names = ("id", "cluster", "namespace", "workload", "status", "group_id")
    return list(connection.execute(sa.select(*(incidents.c[name] for name in names)).where(place.of(incidents))))


def _check_is_one(place: Place, workloads: Collection[Workload]) -> None:
    """Staging and production often share their names."""
    if not workloads:
        raise NotFound("nothing is stored under that name")
    depth = 2 if place.workload else 1
    if len(homes := sorted({"/".join(each[:depth]) for each in workloads})) > 1:
        raise BadInput(f"that name is in {', '.join(homes)}; say in which cluster{' and namespace' * (depth > 1)}")


def _delete_incidents(connection: sa.Connection, place: Place, doomed: list[sa.Row[Any]]) -> None:
    delete_incidents(connection, place.of(incidents), title=_TITLE)
    survivors = sa.select(incidents.c.id).where(incidents.c.group_id.in_({row.group_id for row in doomed} - {None}))
    rejoin(Changes(connection), connection.scalars(survivors).all())
    ids = {str(row.id) for row in doomed}
    for table, column in ((firing_alerts, firing_alerts.c.state), (alert_outbox, alert_outbox.c.payload)):
        for *key, stored in connection.execute(sa.select(*table.primary_key, column)).all():
            if (emptied := _without_logs(stored, ids)) != stored:
                is_own = (each == value for each, value in zip(table.primary_key, key, strict=True))
                connection.execute(table.update().where(*is_own).values({column.name: emptied}))


def _without_logs(value: Any, ids: set[str]) -> Any:
    """Empties each alert that is about these incidents alone. It stays, so that its end is still announced."""
    if isinstance(value, list):
        return [_without_logs(each, ids) for each in value]
    if not isinstance(value, dict):
        return value
    if (members := value.get("incidents")) and all(member["id"] in ids for member in members):
        texts = {name: type(value[name])() for name in ("evidence", "remedy", "changes", "headline") if value.get(name)}
        return value | texts | {"title": _TITLE, "summary": _TITLE}
    return {name: _without_logs(each, ids) for name, each in value.items()}
