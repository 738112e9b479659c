"""Notes on incidents. They are rows of the history, and the only ones that can be changed."""

from datetime import timedelta

import sqlalchemy as sa

from ingest.errors import BadInput
from store.access.tokens import Caller
from store.cursors import number_of
from store.database.tables import history, incidents
from store.incidents.changes import Changes
from store.incidents.search import NotFound

_DOUBLE_CLICK = timedelta(seconds=10)
_IS_NOTE = history.c.action == "noted"


def add_note(changes: Changes, caller: Caller, incident_id: int, text: str) -> None:
    """A form that is sent twice saves one."""
    same = (history.c.incident_id == incident_id) & (history.c.actor == caller.name) & (history.c.detail == text)
    just_now = history.c.at > sa.func.now() - _DOUBLE_CLICK
    if not changes.connection.scalar(sa.select(sa.exists().where(_IS_NOTE, same, just_now))):
        changes.update(incident_id)
        changes.record(incident_id, "noted", text)


def edit_note(connection: sa.Connection, caller: Caller, incident_id: str, note_id: str, text: str) -> None:
    if not text.strip():
        raise BadInput("the note is empty; delete it instead")
    _change(connection, caller, incident_id, note_id, history.update().values(detail=text.strip()), "edited")


def delete_note(connection: sa.Connection, caller: Caller, incident_id: str, note_id: str) -> None:
    _change(connection, caller, incident_id, note_id, history.delete(), "deleted")


def _change(
    connection: sa.Connection,
    caller: Caller,
    incident_id: str,
    note_id: str,
    statement: sa.Update | sa.Delete,
    action: str,
) -> None:
    changes, number = Changes(connection, caller.name), number_of(incident_id)
    visible = sa.exists().where(incidents.c.id == number, caller.scope.of(incidents))
    statement = statement.where(_IS_NOTE, history.c.id == number_of(note_id), history.c.incident_id == number, visible)
    if not (author := connection.scalar(statement.returning(history.c.actor))):
        raise NotFound("this incident has no note with this id")
    changes.update(number)
    # A note stands under its author's name, so another's hand in it must show.
    if author != caller.name:
        changes.record(number, action, f"a note by {author}")
