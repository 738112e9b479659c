"""Counts the input that was refused, dropped or stored with a flaw, by hour."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from ingest.chunk import Workload
from ingest.flaws import FLAWS
from store.access.scope import Scope
from store.database.tables import turned_away
from store.logs.held_pieces import IS_STORED_WHOLE, held_pieces

DROPS = ("excluded", "over_quota", "out_of_scope")
MISSING_PIECES = "missing_pieces"
_OF_LINES = (*DROPS, *FLAWS, MISSING_PIECES)
"""Every other reason is a refusal, and counts requests."""
_PIECES_COME_WITHIN = timedelta(minutes=1)


@dataclass
class TurnedAway:
    cluster: str | None
    namespace: str | None
    workload: str | None
    reason: str
    count: int
    unit: str
    detail: str
    last_at: datetime


def add_turned_away(connection: sa.Connection, counts: Mapping[tuple[Workload, str], tuple[int, str]]) -> None:
    """Takes a count and the latest detail for each workload and reason."""
    statement = insert(turned_away).values(hour=sa.func.date_trunc("hour", sa.func.now()))
    new = statement.excluded
    update = {"count": turned_away.c["count"] + new["count"], "detail": new.detail, "last_at": sa.func.now()}
    names = ("cluster", "namespace", "workload", "reason", "count", "detail")
    connection.execute(
        statement.on_conflict_do_update(index_elements=turned_away.primary_key.columns, set_=update),
        [dict(zip(names, (*key[0], key[1], *value), strict=True)) for key, value in sorted(counts.items())],
    )


def list_turned_away(connection: sa.Connection, scope: Scope, span: timedelta = timedelta(days=1)) -> list[TurnedAway]:
    column = turned_away.c
    key = (column.cluster, column.namespace, column.workload, column.reason)
    latest = sa.select(
        *key,
        sa.func.sum(column["count"]).over(partition_by=key).label("total"),
        column.detail,
        column.last_at,
        sa.func.row_number().over(partition_by=key, order_by=column.hour.desc()).label("nth"),
    ).where(column.last_at > sa.func.now() - span, scope.of(turned_away))
    newest = latest.subquery()
    counted = sa.select(*(each for each in newest.c if each.name != "nth")).where(newest.c.nth == 1)
    rows = sa.union_all(counted, _missing_pieces(scope, span)).subquery()
    return [
        TurnedAway(
            cluster=row.cluster or None,
            namespace=row.namespace or None,
            workload=row.workload or None,
            reason=row.reason,
            count=int(row.total),
            unit="lines" if row.reason in _OF_LINES else "requests",
            detail=row.detail,
            last_at=row.last_at,
        )
        for row in connection.execute(rows.select().order_by(rows.c.last_at.desc()).limit(500))
    ]


def _missing_pieces(scope: Scope, span: timedelta) -> sa.Select[*tuple[Any, ...]]:
    """Worked out each time, as the pieces may yet come."""
    column = held_pieces.c
    workload = (column.cluster, column.namespace, column.workload)
    detail = "Docker cut these long lines into pieces, of which some have not come"
    lines, now = sa.func.count(column.digest.distinct()), sa.func.now()
    return (
        sa.select(*workload, sa.literal(MISSING_PIECES), lines, sa.literal(detail), sa.func.max(column.at))
        .where(column.at.between(now - span, now - _PIECES_COME_WITHIN), ~IS_STORED_WHOLE, scope.of(held_pieces))
        .group_by(*workload)
    )
