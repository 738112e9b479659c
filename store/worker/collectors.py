"""Notes when each node's collector was last heard from."""

from collections import defaultdict
from collections.abc import Iterable

import sqlalchemy as sa

from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.timestamps import to_datetime
from store.database.connection import columns, cursor_of
from store.worker.queue import Task
from store.worker.runs import Runs


def note_collectors(connection: sa.Connection, tasks: Iterable[Task], runs: Runs) -> None:
    collectors: defaultdict[tuple[str, str, int], int] = defaultdict(int)
    for task in tasks:
        run, origin = runs[task.run_id]
        # An upload has no stamps, and is not expected to go on.
        if task.place.order_time and not run.instance.startswith(KUBERNETES_PREFIX):
            key = (run.cluster, origin.node, task.lane)
            collectors[key] = max(collectors[key], task.received)
    if collectors:
        cursor_of(connection).execute(
            """
            INSERT INTO collectors (cluster, node, lane, last_at, first_at)
            SELECT *, at FROM unnest(%s::text[], %s::text[], %s::int4[], %s::timestamptz[])
                AS c (cluster, node, lane, at)
            ON CONFLICT (cluster, node, lane) DO UPDATE SET last_at = greatest(collectors.last_at, excluded.last_at)
            """,
            columns((*key, to_datetime(last)) for key, last in collectors.items()),
        )
