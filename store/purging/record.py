"""What a purge gives and leaves on record, and the locks under which it runs."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import msgspec
import sqlalchemy as sa

from ingest.chunk import Workload
from store.access.scope import Scope
from store.cursors import number_of
from store.database import locks
from store.incidents.search import NotFound
from store.purging.tables import purge_traces, purges

Kind = Literal["text", "pattern", "deletion", "forgetting"]


@dataclass
class Removed:
    lines: int = 0
    incidents: int = 0
    workloads: int = 0


@dataclass
class Touched:
    cluster: str
    namespace: str | None
    workload: str
    lines: int


@dataclass
class PurgeOutcome:
    id: str | None
    """None for a preview, which changed nothing."""
    removed: Removed
    workloads: list[Touched]
    copies: int = 0
    """For a redaction: the rows besides lines that hold it, such as incidents, history and alerts."""
    examples: list[str] = field(default_factory=list)
    """For a redaction: some of the lines, as they are after it."""
    in_names: bool = False
    """A name or an image holds it too. Names are not redacted: delete that workload."""


@dataclass
class Purge:
    id: str
    at: datetime
    actor: str
    kind: Kind
    cluster: str | None
    namespace: str | None
    workload: str | None
    removed: Removed


def touched(lines: Counter[Workload]) -> list[Touched]:
    return [Touched(each.cluster, each.namespace or None, each.name, count) for each, count in lines.most_common()]


def stop_all_but_ingest(connection: sa.Connection) -> None:
    """Until the transaction ends, nothing else copies from lines or changes an incident."""
    for keys in ([locks.RETENTION], range(locks.LANES), [locks.ALERTS], [locks.CHANGES]):
        locks.take(connection, *keys)


def stop_ingest(connection: sa.Connection) -> None:
    """Waits for the commits under way. Call it last, as shippers wait from then on."""
    locks.take(connection, locks.RUNS)


def record_purge(connection: sa.Connection, actor: str, kind: Kind, removed: Removed, **place: str | None) -> int:
    insert = purges.insert().values(actor=actor, kind=kind, removed=vars(removed), **place)
    purge_id: int = connection.execute(insert.returning(purges.c.id)).scalar_one()
    return purge_id


def list_purges(connection: sa.Connection, scope: Scope) -> list[Purge]:
    rows = connection.execute(purges.select().where(scope.of(purges)).order_by(purges.c.id.desc())).mappings()
    return [
        msgspec.convert({str(name): value for name, value in row.items()} | {"id": str(row["id"])}, Purge)
        for row in rows
    ]


def forget_traces(connection: sa.Connection, actor: str, purge_id: str) -> None:
    """Lets new lines hold what a redaction removed."""
    stop_ingest(connection)
    if not connection.execute(purge_traces.delete().where(purge_traces.c.purge_id == number_of(purge_id))).rowcount:
        raise NotFound("no purge with this id masks new lines")
    record_purge(connection, actor, "forgetting", Removed())
