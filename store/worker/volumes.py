"""Counts the lines and bytes that arrived, by day and workload."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

import sqlalchemy as sa

from ingest.chunk import Workload, workload_of
from ingest.timestamps import to_datetime
from store.database.connection import columns, cursor_of
from store.logs.partitions import day_of
from store.worker.queue import Task
from store.worker.runs import Runs


def count_arrivals(connection: sa.Connection, tasks: Iterable[Task], runs: Runs) -> None:
    volumes: defaultdict[tuple[date, str, str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for task in tasks:
        totals = volumes[day_of(task.received), *workload_of(*runs[task.run_id])]
        totals[:] = totals[0] + task.lines, totals[1] + task.size, max(totals[2], task.received)
    cursor_of(connection).execute(
        """
        INSERT INTO volumes (day, cluster, namespace, workload, lines, bytes, last_at)
        SELECT * FROM unnest(%s::date[], %s::text[], %s::text[], %s::text[], %s::int8[], %s::int8[], %s::timestamptz[])
        ON CONFLICT (day, cluster, namespace, workload) DO UPDATE SET
            lines = volumes.lines + excluded.lines,
            bytes = volumes.bytes + excluded.bytes,
            last_at = greatest(volumes.last_at, excluded.last_at)
        """,
        columns((*key, lines, size, to_datetime(last)) for key, (lines, size, last) in volumes.items()),
    )


def rename_workload(connection: sa.Connection, old: Workload, new: Workload) -> None:
    """Credits the lines of a workload that turned out not to exist to the one that they came from."""
    cursor_of(connection).execute(
        """
        WITH moved AS (DELETE FROM volumes WHERE (cluster, namespace, workload) = (%s, %s, %s) RETURNING *)
        INSERT INTO volumes (day, cluster, namespace, workload, lines, bytes, last_at)
        SELECT day, %s, %s, %s, lines, bytes, last_at FROM moved
        ON CONFLICT (day, cluster, namespace, workload) DO UPDATE SET
            lines = volumes.lines + excluded.lines,
            bytes = volumes.bytes + excluded.bytes,
            last_at = greatest(volumes.last_at, excluded.last_at)
        """,
        [*old, *new],
    )
