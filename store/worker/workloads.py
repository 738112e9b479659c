"""What is shown of each workload besides its incidents."""

import msgspec
import sqlalchemy as sa

from classifier.incidents.group import Case
from classifier.reading.summary import RunSummary
from classifier.starts.pods import Pods
from ingest.chunk import Workload
from store.database.connection import cursor_of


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


def describe_workload(workload: Workload, summaries: list[RunSummary], cases: list[Case]) -> Description:
    pods = Pods(summaries)
    marks = [mark for summary in summaries for mark in summary.marks]
    # A model that only a client named does not exist.
    failing = (found.incident.model for found in cases if found.incident.severity != "warning")
    models = sorted(filter(None, {*failing, *(mark.facts.get("model") for mark in marks)}))[:50]
    runtime = min((mark.runtime for mark in marks if mark.runtime), key=lambda name: name == "uvicorn", default="")
    newest = max(summaries, key=lambda summary: (bool(summary.origin.node), summary.began))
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
