"""Counts the input that was refused or dropped, by hour."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from ingest.chunk import Workload
from store.access.scope import Scope
from store.database.tables import turned_away

DROPS = ("excluded", "over_quota", "out_of_scope")
"""These count lines. Every other reason is a refusal, and counts requests."""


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
    rows = latest.subquery()
    return [
        TurnedAway(
            cluster=row.cluster or None,
            namespace=row.namespace or None,
            workload=row.workload or None,
            reason=row.reason,
            count=int(row.total),
            unit="lines" if row.reason in DROPS else "requests",
            detail=row.detail,
            last_at=row.last_at,
        )
        for row in connection.execute(rows.select().where(rows.c.nth == 1).order_by(rows.c.last_at.desc()).limit(500))
    ]
