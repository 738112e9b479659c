"""Tells a collector's silence from whydown's own absence, and from old logs that were loaded once."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from ingest.timestamps import from_datetime, to_datetime
from store.alerts.tables import alert_watch
from store.database.tables import queue, run_states

_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Watch:
    since: datetime
    now: datetime
    """By the database's clock, which all replicas share."""


def keep_watch(connection: sa.Connection, longest_break: timedelta) -> Watch:
    now = sa.func.now()
    since = sa.case((alert_watch.c.last_at < now - longest_break, now), else_=alert_watch.c.since)
    statement = insert(alert_watch).values(id=1, since=now, last_at=now)
    upsert = statement.on_conflict_do_update(index_elements=["id"], set_={"since": since, "last_at": now})
    return Watch(*connection.execute(upsert.returning(alert_watch.c.since, alert_watch.c.last_at)).one())


def oldest_unread(connection: sa.Connection) -> datetime | None:
    """What arrived from then on has not been credited to its collector yet."""
    received = connection.scalar(sa.select(sa.func.min(queue.c.received)))
    return to_datetime(received) if received else None


def arrivals_of_old_logs(connection: sa.Connection, arrivals: Collection[datetime], age: timedelta) -> set[datetime]:
    """Gives the times of arrival at which only lines that were older than `age` came."""
    if not arrivals:
        return set()
    wanted = {from_datetime(moment): moment for moment in arrivals}
    column = run_states.c
    query = sa.select(column.received).where(column.received.in_(wanted)).group_by(column.received)
    old = query.having(
        sa.func.max(column.order_time) < column.received - sa.literal(age // _MICROSECOND, sa.BigInteger)
    )
    return {wanted[received] for received in connection.scalars(old)}
