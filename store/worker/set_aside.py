"""Records what the classifier failed on, so that the rest can go on."""

import sqlalchemy as sa

from store.database.connection import cursor_of


def set_aside(connection: sa.Connection, run_id: int, error: Exception, chunk_id: int = 0, lines: int = 0) -> None:
    """With no chunk, it notes a failure that no one chunk is to blame for."""
    cursor_of(connection).execute(
        "INSERT INTO set_aside (run_id, chunk_id, count, error) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [run_id, chunk_id, lines, ascii(error)[:300]],
    )
