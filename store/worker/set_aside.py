"""Records what the classifier failed on, so that the rest can go on."""

import sqlalchemy as sa

from ingest.chunk import Workload
from store.database.connection import cursor_of

# A row with no chunk stands for lines that were read, but whose workload could not be grouped.
_RUNS_OF_WORKLOAD = "SELECT id FROM runs WHERE cluster = %s AND %s IN (namespace, '') AND workload = %s"


def set_aside(connection: sa.Connection, run_id: int, error: Exception, chunk_id: int, lines: int) -> None:
    cursor_of(connection).execute(
        "INSERT INTO set_aside (run_id, chunk_id, count, error) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [run_id, chunk_id, lines, _text(error)],
    )


def note_ungrouped(connection: sa.Connection, workload: Workload, error: Exception, lines: int) -> None:
    """It counts one line at least, so that it shows."""
    cursor_of(connection).execute(
        f"""
        INSERT INTO set_aside (run_id, chunk_id, count, error)
        SELECT id, 0, greatest(1, %s), %s FROM ({_RUNS_OF_WORKLOAD} ORDER BY id LIMIT 1) AS any_run
        ON CONFLICT (run_id, chunk_id) DO UPDATE SET count = least(set_aside.count::int8 + %s, 2e9), at = now()
        """,
        [lines, _text(error), *workload, lines],
    )


def clear_ungrouped(connection: sa.Connection, workload: Workload) -> None:
    cursor_of(connection).execute(
        f"DELETE FROM set_aside WHERE chunk_id = 0 AND run_id IN ({_RUNS_OF_WORKLOAD})", workload
    )


def _text(error: Exception) -> str:
    return ascii(error)[:300]
