"""Takes batches of work from the queue."""

from typing import NamedTuple

import sqlalchemy as sa

from store.database import locks
from store.database.connection import cursor_of, limit_silence
from store.logs.chunks import Place

BATCH_BYTES = 24 * 2**20
BATCH_CHUNKS = 5000
# Far longer than any batch takes to classify, or that batch would be tried for ever.
_SILENCE_SECONDS = 600.0


class Task(NamedTuple):
    run_id: int
    place: Place
    lane: int
    received: int
    lines: int
    size: int
    origin: bytes


def take_batch(connection: sa.Connection) -> list[Task]:
    """Gives tasks whose lanes this transaction now holds. Workloads take turns, so a noisy one delays no other."""
    cursor = cursor_of(connection)
    waiting = [lane for (lane,) in cursor.execute("SELECT DISTINCT lane FROM queue")]
    lanes = locks.try_take(connection, waiting) if waiting else []
    if not lanes:
        return []
    limit_silence(connection, _SILENCE_SECONDS)
    cursor.execute(
        """
        SELECT run_id, order_time, order_offset, chunk_id, lane, received, count, bytes, origin FROM (
            SELECT *, sum(bytes) OVER (ORDER BY turn, chunk_id) - bytes AS before FROM (
                SELECT *, (sum(bytes) OVER (PARTITION BY lane, workload ORDER BY chunk_id) - bytes) / %s AS turn
                FROM queue WHERE lane = ANY(%s)
            ) AS turns
        ) AS ordered
        WHERE before < %s ORDER BY before LIMIT %s
        """,
        [BATCH_BYTES // 24, lanes, BATCH_BYTES, BATCH_CHUNKS],
    )
    return [Task(run_id, Place(time, offset, chunk_id), *rest) for run_id, time, offset, chunk_id, *rest in cursor]


def finish(connection: sa.Connection, tasks: list[Task]) -> None:
    cursor_of(connection).execute("DELETE FROM queue WHERE chunk_id = ANY(%b::int8[])", [[t.place.id for t in tasks]])
