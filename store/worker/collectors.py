"""Notes when each node's collector was last heard from, and how far its own clock had got."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from ingest.chunk import Run
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.timestamps import MINUTE, to_datetime
from store.database.connection import columns, cursor_of
from store.worker.queue import Task
from store.worker.runs import Runs

_MOST_AHEAD = MINUTE


def note_collectors(connection: sa.Connection, tasks: Iterable[Task], runs: Runs, ended: Mapping[int, int]) -> None:
    """`ended` has the time of each run's last line."""
    collectors: defaultdict[tuple[str, str, int], tuple[int, int]] = defaultdict(lambda: (0, 0))
    for task in tasks:
        run, origin = runs[task.run_id]
        # An upload has no stamps, and is not expected to go on.
        if task.place.order_time and not run.instance.startswith(KUBERNETES_PREFIX):
            key = (run.cluster, origin.node, task.lane)
            # One absurd stamp must not make every other pod on the node look silent.
            stamp = min(ended.get(task.run_id, 0), task.received + _MOST_AHEAD)
            collectors[key] = max(collectors[key][0], task.received), max(collectors[key][1], stamp)
    if collectors:
        cursor_of(connection).execute(
            """
            INSERT INTO collectors (cluster, node, lane, last_at, stamp, first_at)
            SELECT *, at FROM unnest(%s::text[], %s::text[], %s::int4[], %s::timestamptz[], %s::int8[])
                AS c (cluster, node, lane, at, stamp)
            ON CONFLICT (cluster, node, lane) DO UPDATE SET
                last_at = greatest(collectors.last_at, excluded.last_at),
                stamp = greatest(collectors.stamp, excluded.stamp)
            """,
            columns((*key, to_datetime(last), stamp) for key, (last, stamp) in collectors.items()),
        )


def note_shipper(connection: sa.Connection, run: Run, received: int) -> None:
    """Notes that a shipper is alive, and has sent all of a run. If lines of it wait to be read, that is not yet so."""
    cursor_of(connection).execute(
        """
        UPDATE run_states SET heard = greatest(heard, %(received)s) WHERE run_id = (
            SELECT run_id FROM run_states WHERE run_id = %(run)s FOR UPDATE SKIP LOCKED
        ) AND NOT EXISTS (SELECT FROM queue WHERE run_id = %(run)s)
        """,
        {"run": run.key, "received": received},
    )
