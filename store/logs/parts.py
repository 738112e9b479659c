"""Dates a part of a log by the parts that are stored beside it."""

import sqlalchemy as sa

from ingest.chunk import Chunk
from ingest.dating import date_chunk
from ingest.timestamps import DAY
from store.database.connection import cursor_of

# A log that has been silent for so long may have skipped a year, and its arrival is the better guide.
_LONGEST_SILENCE = 300 * DAY
_BESIDE = """
SELECT coalesce((
    SELECT CASE WHEN received > %(since)s THEN dated END FROM chunks
    WHERE run_id = %(run)s AND order_time = 0 AND order_offset < %(offset)s ORDER BY order_offset DESC LIMIT 1
), 0), coalesce((
    SELECT dated FROM chunks
    WHERE run_id = %(run)s AND order_time = 0 AND order_offset > %(offset)s ORDER BY order_offset LIMIT 1
), 0)
"""


def date_part(connection: sa.Connection, chunk: Chunk, unstored: Chunk | None) -> None:
    """`unstored` is the run's previous chunk in this commit, if it has one."""
    if unstored and unstored.dated and unstored.order < chunk.order:
        before, after = unstored.dated, 0
    else:
        place = {"run": chunk.run.key, "offset": chunk.order[1], "since": chunk.received - _LONGEST_SILENCE}
        ((before, after),) = cursor_of(connection).execute(_BESIDE, place)
    if before or (after and not chunk.dated):
        date_chunk(chunk, before, after)
