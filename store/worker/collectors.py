"""Notes when each node's collector was last heard from, and how far its own clock had got."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from ingest.chunk import Origin, Run, Workload, workload_of
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.collectors.uploads import PARTS_PREFIX
from ingest.timestamps import DAY, MINUTE, SECOND, to_datetime
from store.access.scope import Scope
from store.database import locks
from store.database.connection import columns, cursor_of
from store.worker.queue import Task
from store.worker.runs import Runs

_MOST_AHEAD = MINUTE
_GAP = "interval '2 minutes'"
_AFTER_A_GAP = f"excluded.last_at - collectors.last_at > {_GAP}"
# Lines that name a pod or a service are runs of their own, with the log's instance, and perhaps a space and a name.
_RUNS_OF_LOG = f"""
SELECT id, namespace, workload, heard FROM runs JOIN run_states ON run_id = id
WHERE starts_with(instance, '{PARTS_PREFIX}') AND instance ~>=~ %(instance)s AND instance ~<~ (%(instance)s || '!')
    AND cluster = %(cluster)s AND NOT EXISTS (SELECT FROM queue WHERE queue.run_id = runs.id)
"""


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
            f"""
            INSERT INTO collectors (cluster, node, lane, last_at, stamp, first_at, resumed)
            SELECT *, at, CASE WHEN EXISTS (
                SELECT FROM collectors WHERE (cluster, node) = (c.cluster, c.node) AND at - last_at > {_GAP}
            ) THEN extract(epoch FROM at) * {SECOND} ELSE 0 END
            FROM unnest(%s::text[], %s::text[], %s::int4[], %s::timestamptz[], %s::int8[])
                AS c (cluster, node, lane, at, stamp)
            ON CONFLICT (cluster, node, lane) DO UPDATE SET
                last_at = greatest(collectors.last_at, excluded.last_at),
                stamp = greatest(collectors.stamp, excluded.stamp),
                resumed = CASE WHEN {_AFTER_A_GAP} THEN excluded.resumed ELSE collectors.resumed END,
                stamp_before_gap = CASE WHEN {_AFTER_A_GAP} THEN collectors.stamp ELSE collectors.stamp_before_gap END
            """,
            columns((*key, to_datetime(last), stamp) for key, (last, stamp) in sorted(collectors.items())),
        )


def note_shipper(connection: sa.Connection, scope: Scope, cluster: str, log: str, received: int) -> None:
    """Notes that a shipper is alive, and has sent all of a log. If lines of it wait to be read, that is not yet so."""
    cursor = cursor_of(connection)
    rows = cursor.execute(_RUNS_OF_LOG, {"cluster": cluster, "instance": PARTS_PREFIX + log}).fetchall()
    ids, unwatched = [], set()
    for run_id, namespace, name, heard in rows:
        workload = workload_of(Run(cluster, namespace), Origin(name))
        if scope.covers(cluster, workload.namespace):
            ids.append(run_id)
            if received - heard >= DAY:
                unwatched.add(workload)
    if unwatched:
        _wake(connection, unwatched)
    cursor.execute(
        """
        UPDATE run_states SET heard = greatest(heard, %s) WHERE run_id IN (
            SELECT run_id FROM run_states WHERE run_id = ANY(%b::int8[]) FOR UPDATE SKIP LOCKED
        )
        """,
        [received, ids],
    )


def _wake(connection: sa.Connection, workloads: set[Workload]) -> None:
    """The worker sets no timer for a run that nobody follows, so it must look again."""
    # Without the lane, a review that is under way would overwrite `due_at`. If it is busy, the next heartbeat tries.
    connection.execute(sa.text("SET LOCAL lock_timeout = '2s'"))
    locks.take(connection, *(locks.lane_of(each.cluster, each.namespace) for each in workloads))
    cursor_of(connection).execute(
        """
        UPDATE workloads SET due_at = least(due_at, now())
        WHERE (cluster, namespace, workload) IN (SELECT * FROM unnest(%s::text[], %s::text[], %s::text[]))
        """,
        columns(workloads),
    )
