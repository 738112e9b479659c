"""What is shown of each workload besides its incidents, and when it is next to be looked at."""

from collections.abc import Collection
from datetime import datetime

import msgspec
import sqlalchemy as sa

from classifier.incidents.cases import Case
from classifier.starts.life import Life
from classifier.starts.start import runtime_of
from ingest.chunk import Workload
from ingest.timestamps import MINUTE
from store.database import tables
from store.database.connection import columns, cursor_of

_MOST_MODELS = 50
# Replicas that are started together do not all log at once.
_OVERLAP = MINUTE


class WorkloadRow(msgspec.Struct):
    """A row of `workloads`, whose columns are described there."""

    cluster: str
    namespace: str
    workload: str
    models: list[str] = []
    ready_pods: int = 0
    unready_pods: int = 0
    runtime: str = ""
    nodes: list[str] = []
    closed_before: int = 0
    good_start_at: int = 0
    good_start_took: int = 0
    due_at: datetime | None = None
    has_incidents: bool = False
    awaits_traffic: bool = False
    awaits_lines: bool = False
    ungrouped: bool = False

    @property
    def key(self) -> Workload:
        return Workload(self.cluster, self.namespace, self.workload)


_COLUMNS = ", ".join(WorkloadRow.__struct_fields__)
_EXCLUDED = ", ".join(f"excluded.{name}" for name in WorkloadRow.__struct_fields__)


def load_workloads(connection: sa.Connection, workloads: Collection[Workload]) -> dict[Workload, WorkloadRow]:
    """Gives an empty row for one that has none yet."""
    found = {workload: WorkloadRow(*workload) for workload in workloads}
    query = f"""
        SELECT {_COLUMNS} FROM unnest(%s::text[], %s::text[], %s::text[]) AS wanted (cluster, namespace, workload)
        JOIN workloads USING (cluster, namespace, workload)
    """
    for row in cursor_of(connection).execute(query, columns(workloads)) if workloads else ():
        found[Workload(*row[:3])] = WorkloadRow(*row)
    return found


def due_workloads(connection: sa.Connection, most: int) -> list[Workload]:
    query = "SELECT cluster, namespace, workload FROM workloads WHERE due_at <= now() ORDER BY due_at LIMIT %s"
    return [Workload(*row) for row in cursor_of(connection).execute(query, [most])]


def describe(row: WorkloadRow, life: Life, cases: list[Case]) -> None:
    marks = [mark for summary in life.summaries for mark in summary.marks]
    # A model that only a client named does not exist.
    failing = (found.incident.model for found in cases if found.incident.severity != "warning")
    row.models = sorted(filter(None, {*failing, *(mark.facts.get("model") for mark in marks)}))[:_MOST_MODELS]
    row.runtime = runtime_of(marks) or row.runtime
    row.ready_pods, row.unready_pods = life.pods.ready, life.pods.unready
    row.nodes = sorted(_nodes_in_use(life)) or row.nodes


def _nodes_in_use(life: Life) -> set[str]:
    """Gives the nodes from which lines are to be expected. Empty is the name of a collector that gives none."""
    nodes = {life.pods.node(pod) for pod in life.pods.with_readiness("ready", "unready")} - {""}
    newest = max((min(start.began.time for start in own) for own in life.starts_by_pod.values()), default=0)
    for pod, own in life.starts_by_pod.items():
        last = max(own, key=lambda start: (start.summary.latest, start.began.time))
        # With no word from Kubernetes, a pod is taken to be there until it stops, or a later one takes its place.
        is_there = not last.first("stops") and last.summary.latest + _OVERLAP >= newest
        if is_there and life.pods.readiness(pod) != "going":
            nodes.add(last.summary.origin.node)
    return nodes


def save_workloads(connection: sa.Connection, rows: list[WorkloadRow]) -> None:
    if rows:
        cursor_of(connection).execute(
            f"""
            INSERT INTO workloads SELECT * FROM json_populate_recordset(NULL::workloads, %s::text::json)
            ON CONFLICT (cluster, namespace, workload) DO UPDATE SET ({_COLUMNS}) = ({_EXCLUDED})
            """,
            [msgspec.json.encode(rows).decode()],
        )


def look_soon(connection: sa.Connection, workloads: Collection[Workload]) -> None:
    cursor_of(connection).execute(
        """
        UPDATE workloads SET due_at = soon.at
        FROM unnest(%s::text[], %s::text[], %s::text[]) AS wanted (cluster, namespace, name),
            (SELECT now() + interval '20 seconds' AS at) AS soon
        WHERE (workloads.cluster, workloads.namespace, workload) = (wanted.cluster, wanted.namespace, name)
          AND (due_at IS NULL OR due_at > soon.at)
        """,
        columns(workloads),
    )


def reopen(connection: sa.Connection, workload: Workload) -> None:
    """Has all of a workload's closed episodes worked out again."""
    table = tables.workloads
    connection.execute(table.update().where(tables.of_workload(table, workload)).values(closed_before=0))


def forget_workload(connection: sa.Connection, workload: Workload) -> None:
    for table in (tables.workloads, tables.pods, tables.episodes, tables.courses):
        connection.execute(table.delete().where(tables.of_workload(table, workload)))
