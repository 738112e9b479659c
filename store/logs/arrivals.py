"""Says up to which chunk all that will ever be stored has been, so that a reader who goes on from there misses none.

Chunks are numbered as they are written, but a lower number may be committed after a higher one.
"""

import time

import sqlalchemy as sa

from store.database import locks
from store.database.tables import chunks

sa.Index("chunks_by_arrival", chunks.c.id)
_PATIENCE_SECONDS = 3.0


def last_settled_chunk(connection: sa.Connection) -> int | None:
    """Waits for the commits under way, and stops none. Gives None if one of them is stuck."""
    last: int = connection.execute(sa.text("SELECT last_value * is_called::int FROM chunk_ids")).scalar_one()
    # A writer shares this lock from before it takes a number until its commit shows.
    writers = locks.sharers(connection, locks.RUNS)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while writers:
        if time.monotonic() > deadline:
            return None
        time.sleep(0.01)
        writers &= locks.sharers(connection, locks.RUNS)
    return last
