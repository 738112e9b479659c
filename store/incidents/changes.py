"""The one way to change an incident, so that each change reaches the feed, the history and the alerts."""

from datetime import datetime
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from ingest.timestamps import to_datetime
from store.database import locks
from store.database.connection import now_of
from store.database.tables import change_ids, history, incidents, notices

SYSTEM = "whydown"
NEEDS_ATTENTION = ("open", "acknowledged")
ACTIVE = (*NEEDS_ATTENTION, "muted")
_ANNOUNCED = {"opened": "new", "regressed": "regressed", "escalated": "escalating", "unmuted": "unmuted"}
_QUIETENED = ("resolved", "muted", "dismissed", "retracted", "merged")
_UPDATE = (
    incidents.update()
    .where(incidents.c.id == sa.bindparam("incident_id"))
    .values(change_id=change_ids.next_value(), updated_at=sa.func.now())
)
_UPDATE_WITH_STATUS = _UPDATE.values(status_at=sa.func.clock_timestamp())


class Changes:
    """Holds a lock until the transaction ends, so that change ids are given out in the order of commits."""

    def __init__(self, connection: sa.Connection, actor: str = SYSTEM) -> None:
        locks.take(connection, locks.CHANGES)
        self.connection = connection
        self._actor = actor
        self.updated: set[int] = set()

    @cached_property
    def now(self) -> datetime:
        return to_datetime(now_of(self.connection))

    def new_id(self) -> int:
        return int(self.connection.execute(sa.select(change_ids.next_value())).scalar_one())

    def create(self, **values: Any) -> int:
        insert = incidents.insert().values(change_id=change_ids.next_value()).returning(incidents.c.id)
        return int(self.connection.execute(insert, values).scalar_one())

    def update(self, incident_id: int, **values: Any) -> None:
        statement = _UPDATE_WITH_STATUS if "status" in values else _UPDATE
        if "status" in values:
            values.setdefault("resolved_itself", False)
        self.connection.execute(statement, {"incident_id": incident_id, **values})
        self.updated.add(incident_id)

    def record(self, incident_id: int, action: str, detail: str = "", *, actor: str = "") -> None:
        row = {"incident_id": incident_id, "action": action, "actor": actor or self._actor, "detail": detail}
        self.connection.execute(history.insert(), row)
        # Whoever unmutes an incident by hand already knows of it.
        kind = _ANNOUNCED.get(action) if self._actor == SYSTEM else None
        if kind := kind or ("ended" if action in _QUIETENED else None):
            self.connection.execute(notices.insert(), {"incident_id": incident_id, "kind": kind})
