"""The list of workloads to read again after the own causes changed. Workers share it, and it outlasts them."""

from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from ingest.chunk import Workload
from store.access.scope import Scope
from store.database.tables import incidents, of_workload
from store.teaching.tables import outdated_workloads, own_causes

_PLACE = ("cluster", "namespace", "workload")
_GIVEN_UP_AFTER = timedelta(minutes=10)


class Taken(NamedTuple):
    workload: Workload
    at: datetime


def last_digest(connection: sa.Connection) -> str:
    return connection.scalar(sa.select(own_causes.c.digest)) or ""


def mark_outdated(connection: sa.Connection, digest: str) -> None:
    """Lists every workload that has an incident. The others' old logs should not open incidents, and page, now."""
    # This row's lock also makes two workers take turns.
    row = insert(own_causes).values(id=1, digest=digest)
    connection.execute(row.on_conflict_do_update(index_elements=["id"], set_={"digest": digest}))
    connection.execute(outdated_workloads.delete())
    place = [incidents.c[name] for name in _PLACE]
    found = sa.select(*place, sa.literal(digest), sa.func.max(incidents.c.active_at)).group_by(*place)
    connection.execute(outdated_workloads.insert().from_select([*_PLACE, "digest", "active_at"], found))


def take_outdated(connection: sa.Connection, digest: str) -> Taken | None:
    """Gives the one that failed last. If it is never finished, it is given out again later."""
    column = outdated_workloads.c
    place = [column[name] for name in _PLACE]
    is_free = column.taken_at.is_(None) | (column.taken_at < sa.func.now() - _GIVEN_UP_AFTER)
    query = sa.select(*place).where(column.digest == digest, is_free).order_by(column.active_at.desc()).limit(1)
    if not (row := connection.execute(query.with_for_update(skip_locked=True)).first()):
        return None
    workload = Workload(*row)
    update = outdated_workloads.update().where(of_workload(outdated_workloads, workload)).values(taken_at=sa.func.now())
    return Taken(workload, connection.execute(update.returning(column.taken_at)).scalar_one())


def finish_outdated(connection: sa.Connection, taken: Taken) -> None:
    """A workload that was listed again meanwhile stays."""
    table = outdated_workloads
    connection.execute(table.delete().where(of_workload(table, taken.workload), table.c.taken_at == taken.at))


def count_outdated(connection: sa.Connection, scope: Scope) -> int:
    query = sa.select(sa.func.count()).select_from(outdated_workloads).where(scope.of(outdated_workloads))
    return connection.execute(query).scalar_one()
