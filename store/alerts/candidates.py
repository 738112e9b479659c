"""Turns notices into the incidents that are due to go through the routes. The caller holds the lock ALERTS."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from classifier.incidents.incident import OVER
from store.alerts.tables import alert_candidates as candidates
from store.database.tables import incidents, notices
from store.incidents.changes import NEEDS_ATTENTION

_OWN_INCIDENT = incidents.c.id == candidates.c.incident_id
_DESERVES_ALERT = incidents.c.status.in_(NEEDS_ATTENTION) & (incidents.c.severity != "warning")
_STILL_HURTS = sa.func.coalesce(incidents.c.condition, "").not_in(OVER)
_ENDED = "ended"


class Due(NamedTuple):
    event: str
    told: list[str]
    """The receivers that have heard of the incident before."""


def take_notices(connection: sa.Connection) -> set[int]:
    """Consumes the notices, and gives the incidents that have ended, even if they have come back since."""
    # Locking the incidents keeps retention from deleting one that is about to become a candidate.
    # One that a worker holds is left for the next round, with all its notices: waiting for it could deadlock.
    waiting = sa.select(notices).order_by(notices.c.id).limit(2000)
    noticed = sa.select(incidents.c.id).where(incidents.c.id.in_(waiting.with_only_columns(notices.c.incident_id)))
    free = connection.scalars(noticed.with_for_update(read=True, key_share=True, skip_locked=True)).all()
    rows = connection.execute(waiting.where(notices.c.incident_id.in_(free))).all() if free else []
    ended = set()
    for row in rows:
        if row.kind == _ENDED:
            ended.add(row.incident_id)
            own = candidates.c.incident_id == row.incident_id
            connection.execute(candidates.delete().where(own, sa.func.cardinality(candidates.c.told) == 0))
            connection.execute(candidates.update().where(own).values(event=_ENDED, due_at=None))
            continue
        # What gets worse before anyone has heard of it is still new, or regressed.
        is_unheard = candidates.c.routed_cause.is_(None) & (candidates.c.event != _ENDED)
        event = sa.case((is_unheard, candidates.c.event), else_=row.kind)
        statement = insert(candidates).values(incident_id=row.incident_id, event=row.kind)
        connection.execute(
            statement.on_conflict_do_update(index_elements=["incident_id"], set_={"event": event, "routed_cause": None})
        )
    if rows:
        connection.execute(notices.delete().where(notices.c.id.in_([row.id for row in rows])))
    return ended


def start_waits(connection: sa.Connection, wait: timedelta, max_age: timedelta) -> None:
    """An incident whose last failure was already old when it arrived lies dormant until it fails again."""
    connection.execute(
        candidates.update()
        .values(due_at=sa.func.now() + wait)
        .where(
            _OWN_INCIDENT,
            _DESERVES_ALERT,
            candidates.c.due_at.is_(None),
            candidates.c.event != _ENDED,
            candidates.c.routed_cause.is_distinct_from(incidents.c.cause),
            incidents.c.active_at >= incidents.c.updated_at - max_age,
        )
    )


def take_due(connection: sa.Connection) -> dict[int, Due]:
    """Gives each incident whose wait is over, and those that wait in the same groups."""
    # One that has recovered by then stays due, so that it is told of as soon as it fails again.
    is_due = (candidates.c.due_at <= sa.func.now()) & _STILL_HURTS
    groups = sa.select(incidents.c.group_id).where(_OWN_INCIDENT, is_due).correlate(None)
    along = candidates.c.due_at.is_not(None) & _STILL_HURTS & incidents.c.group_id.in_(groups)
    query = sa.select(candidates.c.incident_id, candidates.c.event, candidates.c.told)
    due = {key: Due(*rest) for key, *rest in connection.execute(query.where(_OWN_INCIDENT, is_due | along))}
    if due:
        routed = sa.case((_DESERVES_ALERT, incidents.c.cause))
        update = candidates.update().where(_OWN_INCIDENT, _among(due))
        connection.execute(update.values(due_at=None, event="new", routed_cause=routed))
    return due


def note_told(connection: sa.Connection, receiver: str, ids: Collection[int]) -> None:
    if ids:
        update = candidates.update().where(_OWN_INCIDENT, _among(ids), ~candidates.c.told.contains([receiver]))
        connection.execute(update.values(told=sa.func.array_append(candidates.c.told, receiver)))


def deserving(connection: sa.Connection, ids: Collection[int]) -> list[int]:
    """Gives those that are neither warnings nor resolved, muted, dismissed or retracted."""
    return list(connection.scalars(sa.select(incidents.c.id).where(_among(ids), _DESERVES_ALERT)))


def _among(ids: Collection[int]) -> sa.ColumnElement[bool]:
    return incidents.c.id == sa.any_(sa.literal(list(ids), sa.ARRAY(sa.BigInteger)))
