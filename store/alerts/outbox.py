"""The outbox. A message is leased for each attempt, so no transaction stays open while a receiver answers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from store.alerts.tables import alert_outbox as outbox

_UNSENT = outbox.c.done_at.is_(None)
_LEASE = timedelta(minutes=1)


@dataclass(frozen=True)
class Parcel:
    id: int
    delivery_id: str
    payload: Any
    attempts: int


def enqueue(connection: sa.Connection, receiver: str, topic: str, payload: Any, due_at: datetime) -> None:
    connection.execute(outbox.insert().values(receiver=receiver, topic=topic, payload=payload, due_at=due_at))


def receivers_with_mail(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(outbox.c.receiver).where(_is_next()).distinct()))


def lease(connection: sa.Connection, receiver: str) -> Parcel | None:
    """Gives the next message that is due. If its sender dies, it is due again when the lease runs out."""
    first = sa.select(outbox.c.id).where(outbox.c.receiver == receiver, _is_next()).order_by(outbox.c.id).limit(1)
    if (parcel_id := connection.scalar(first.with_for_update(skip_locked=True))) is None:
        return None
    update = outbox.update().values(attempts=outbox.c.attempts + 1, due_at=sa.func.now() + _LEASE)
    row = connection.execute(update.where(outbox.c.id == parcel_id).returning(outbox)).one()
    return Parcel(row.id, str(row.delivery_id), row.payload, row.attempts)


def finish(connection: sa.Connection, parcel: Parcel) -> None:
    connection.execute(outbox.update().where(outbox.c.id == parcel.id).values(done_at=sa.func.now(), payload=[]))


def postpone(connection: sa.Connection, parcel: Parcel, pause: timedelta) -> None:
    connection.execute(outbox.update().where(outbox.c.id == parcel.id).values(due_at=sa.func.now() + pause))


def count_lately(connection: sa.Connection, receiver: str, span: timedelta) -> int:
    """Counts the topics of the messages that were sent within the span, or still wait."""
    lately = _UNSENT | (outbox.c.done_at > sa.func.now() - span)
    topics = sa.func.count(outbox.c.topic.distinct())
    return connection.execute(sa.select(topics).where(outbox.c.receiver == receiver, lately)).scalar_one()


def last_sent(connection: sa.Connection, receiver: str, topic: str) -> datetime | None:
    """A message that still waits counts as sent just now."""
    latest = sa.func.max(sa.func.coalesce(outbox.c.done_at, sa.func.now()))
    moment: datetime | None = connection.scalar(sa.select(latest).where(_of(receiver, topic)))
    return moment


def withdraw_untried(connection: sa.Connection, receiver: str, topic: str) -> tuple[Any, datetime] | None:
    """Takes back the one message of a topic that no attempt has been made at, and gives its payload and due time."""
    untried = outbox.delete().where(_of(receiver, topic), outbox.c.attempts == 0)
    row = connection.execute(untried.returning(outbox.c.payload, outbox.c.due_at)).first()
    return (row.payload, row.due_at) if row else None


def expire(connection: sa.Connection, age: timedelta) -> list[str]:
    """Deletes what has been due for so long, or done. Gives the receiver of each message that was never delivered."""
    since = sa.case((outbox.c.attempts == 0, outbox.c.due_at), else_=outbox.c.created_at)
    old = outbox.delete().where(sa.func.coalesce(outbox.c.done_at, since) < sa.func.now() - age)
    rows = connection.execute(old.returning(outbox.c.receiver, outbox.c.done_at))
    return [receiver for receiver, done_at in rows if not done_at]


def _of(receiver: str, topic: str) -> sa.ColumnElement[bool]:
    return (outbox.c.receiver == receiver) & (outbox.c.topic == topic)


def _is_next() -> sa.ColumnElement[bool]:
    earlier = outbox.alias("earlier")
    is_behind = sa.exists().where(
        earlier.c.receiver == outbox.c.receiver,
        earlier.c.topic == outbox.c.topic,
        earlier.c.id < outbox.c.id,
        earlier.c.done_at.is_(None),
    )
    return _UNSENT & (outbox.c.due_at <= sa.func.now()) & ~is_behind
