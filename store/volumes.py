"""Counts what arrived, by workload and by collector."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

import msgspec
import sqlalchemy as sa

from classifier.group import Group
from classifier.history import History
from classifier.pods import Pods
from ingest.chunk import Workload, workload_of
from ingest.kubernetes import STATE_PREFIX
from ingest.timestamps import to_datetime
from store.connection import columns, cursor_of
from store.partitions import day_of
from store.queue import Task
from store.runs import Runs


class Description(msgspec.Struct):
    """A row of `workloads`."""

    cluster: str
    namespace: str
    workload: str
    models: list[str]
    ready_pods: int
    unready_pods: int
    runtime: str
    node: str


def count_arrivals(connection: sa.Connection, tasks: Iterable[Task], runs: Runs) -> None:
    volumes: defaultdict[tuple[date, str, str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    collectors: defaultdict[tuple[str, str, int], int] = defaultdict(int)
    for task in tasks:
        run, origin = runs[task.run_id]
        totals = volumes[day_of(task.received), *workload_of(run, origin)]
        totals[:] = totals[0] + task.lines, totals[1] + task.size, max(totals[2], task.received)
        # An upload has no stamps, and is not expected to go on.
        if task.place.order_time and not run.instance.startswith(STATE_PREFIX):
            key = (run.cluster, origin.node, task.lane)
            collectors[key] = max(collectors[key], task.received)
    cursor = cursor_of(connection)
    cursor.execute(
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
    if collectors:
        cursor.execute(
            """
            INSERT INTO collectors (cluster, node, lane, last_at, first_at)
            SELECT *, at FROM unnest(%s::text[], %s::text[], %s::int4[], %s::timestamptz[])
                AS c (cluster, node, lane, at)
            ON CONFLICT (cluster, node, lane) DO UPDATE SET last_at = greatest(collectors.last_at, excluded.last_at)
            """,
            columns((*key, to_datetime(last)) for key, last in collectors.items()),
        )


def describe_workload(workload: Workload, histories: list[History], groups: list[Group]) -> Description:
    pods = Pods(histories)
    marks = [mark for history in histories for mark in history.marks]
    # A model that only a client named does not exist.
    failing = (found.incident.model for found in groups if found.incident.severity != "warning")
    models = sorted(filter(None, {*failing, *(mark.facts.get("model") for mark in marks)}))[:50]
    runtime = min((mark.runtime for mark in marks if mark.runtime), key=lambda name: name == "uvicorn", default="")
    newest = max(histories, key=lambda history: (bool(history.origin.node), history.began))
    return Description(*workload, models, pods.ready, pods.unready, runtime, newest.origin.node)


def save_descriptions(connection: sa.Connection, descriptions: list[Description]) -> None:
    if not descriptions:
        return
    cursor_of(connection).execute(
        """
        INSERT INTO workloads SELECT * FROM json_populate_recordset(NULL::workloads, %s::text::json)
        ON CONFLICT (cluster, namespace, workload) DO UPDATE SET (models, ready_pods, unready_pods, runtime, node) =
            (excluded.models, excluded.ready_pods, excluded.unready_pods, excluded.runtime, excluded.node)
        """,
        [msgspec.json.encode(descriptions).decode()],
    )


def forget_workload(connection: sa.Connection, workload: Workload) -> None:
    cursor_of(connection).execute("DELETE FROM workloads WHERE (cluster, namespace, workload) = (%s, %s, %s)", workload)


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
