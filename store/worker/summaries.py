"""Loads what is kept of some pods' runs, for a stretch of log time."""

from collections.abc import Collection

import sqlalchemy as sa

from classifier.reading.summary import RunSummary
from classifier.records import HALF_HOUR
from classifier.starts.life import Clock
from ingest.chunk import Run, Workload, workload_of
from ingest.collectors.kubernetes import EVENT_PREFIX, KUBERNETES_PREFIX
from ingest.timestamps import DAY, MINUTE, SECOND
from store.database.connection import cursor_of
from store.database.tables import NEVER
from store.logs.chunks import decode_origin
from store.worker.runs import ENDING, MARKS, TALLY
from store.worker.traffic import BEATS

# A collector that is catching up sends one file after another, so another pod's lines may be ahead for a moment.
_CATCHING_UP = 10 * SECOND
# One that was cut off sends its newest lines first, and retries the older ones after a back-off.
_RETRYING = 3 * MINUTE

_RUNS = f"""
WITH own AS MATERIALIZED (
    SELECT r.id, r.namespace, r.pod, r.container, r.instance, r.origin, s.began, s.ended, s.received, s.heard, s.ending
    FROM unnest(%(pods)s::text[]) AS wanted (pod), LATERAL (
        SELECT * FROM runs WHERE (workload, cluster, pod) = (%(name)s, %(cluster)s, wanted.pod) OFFSET 0
    ) AS r, LATERAL (SELECT * FROM run_states WHERE run_id = r.id OFFSET 0) AS s
    WHERE %(namespace)s IN (r.namespace, '') AND s.began <= %(stop)s
)
SELECT * FROM own WHERE ended >= %(start)s OR ended = 0
UNION ALL (
    -- What still stands from before: each container's last run, and the last that Kubernetes said on each topic.
    SELECT DISTINCT ON (namespace, pod, container, topic) own.* FROM own, LATERAL (
        SELECT CASE WHEN starts_with(instance, '{KUBERNETES_PREFIX}')
            THEN substring(instance FROM ' (\\w+(?: True)?)') END
    ) AS said (topic)
    WHERE ended > 0 AND ended < %(start)s AND NOT starts_with(instance, '{EVENT_PREFIX}')
    ORDER BY namespace, pod, container, topic, ended DESC
)
"""
_CONTENTS = """
SELECT id,
    ARRAY(SELECT tally FROM tallies WHERE run_id = id AND ends > %(start)s AND ends <= %(stop)s)
        || ARRAY(SELECT tally FROM tallies WHERE run_id = id AND ends = %(never)s AND ends > %(stop)s),
    ARRAY(SELECT marks FROM marks WHERE run_id = id),
    ARRAY(SELECT beats FROM traffic WHERE run_id = id AND half_hour BETWEEN %(first)s AND %(last)s)
        || ARRAY(SELECT beats FROM traffic WHERE run_id = id AND half_hour = 0)
        -- A server that hung before then may be hanging still.
        || ARRAY(
            SELECT beats FROM traffic WHERE run_id = id AND has_gauges AND half_hour < %(first)s
            ORDER BY half_hour DESC LIMIT 1
        )
FROM unnest(%(ids)b::int8[]) AS id
"""
_COLLECTORS = """
SELECT node, max(CASE WHEN resumed > %(retried_by)s THEN stamp_before_gap ELSE stamp END),
    ARRAY(SELECT DISTINCT run_id FROM queue WHERE run_id = ANY(%(ids)b::int8[]))
FROM collectors WHERE cluster = %(cluster)s AND node = ANY(%(nodes)s) GROUP BY node
"""


def load_summaries(
    connection: sa.Connection, workload: Workload, pods: Collection[str], during: range, clock: Clock
) -> list[RunSummary]:
    """Leaves out the runs that the worker has not yet taken anything of."""
    summaries: dict[int, RunSummary] = {}
    silent: list[int] = []
    for run_id, summary, received, heard in runs_during(connection, workload, pods, during):
        summaries[run_id] = summary
        is_stamped = bool(summary.began) and not summary.from_kubernetes
        # After a day with no sign of its collector, nothing more is expected of a run.
        summary.followed = (is_stamped or bool(heard)) and clock.now - max(received, heard) < DAY
        summary.silent_since = summary.latest or (received if heard else 0)
        if heard > received:
            # Its times may be in any zone, so its silence is measured by when lines arrived.
            summary.watched = summary.silent_since + heard - received
        elif is_stamped and clock.now - received >= min(_CATCHING_UP, clock.stalled_after):
            silent.append(run_id)
    _fill(connection, summaries, during)
    _note_collectors(connection, workload.cluster, {run_id: summaries[run_id] for run_id in silent}, clock)
    return list(summaries.values())


def load_marks(connection: sa.Connection, workload: Workload, pods: Collection[str], most: int) -> list[RunSummary]:
    """Gives the latest logs of some pods, with their marks but no failures or traffic."""
    logs = [each[:2] for each in runs_during(connection, workload, pods, range(NEVER)) if not each[1].from_kubernetes]
    summaries = dict(sorted(logs, key=lambda each: each[1].latest)[-most:])
    _fill(connection, summaries, range(NEVER - 1, NEVER - 1))
    return list(summaries.values())


def runs_during(
    connection: sa.Connection, workload: Workload, pods: Collection[str], during: range
) -> list[tuple[int, RunSummary, int, int]]:
    """Gives each run's id, an empty summary, when its last line arrived, and when its shipper was last heard."""
    found = []
    parameters = {**workload._asdict(), "pods": list(pods), "start": during.start, "stop": during.stop}
    for run_id, *names, origin, began, _, received, heard, ending in cursor_of(connection).execute(_RUNS, parameters):
        summary = RunSummary(Run(workload.cluster, *names), decode_origin(origin), began=began)
        summary.ending = ENDING.decode(ending) if ending else None
        if workload_of(summary.run, summary.origin) == workload:
            found.append((run_id, summary, received, heard))
    return found


def _fill(connection: sa.Connection, summaries: dict[int, RunSummary], during: range) -> None:
    parameters = {
        "ids": list(summaries),
        "start": during.start,
        "stop": during.stop,
        "first": max(1, during.start // HALF_HOUR),
        "last": during.stop // HALF_HOUR,
        "never": NEVER,
    }
    for run_id, tallies, marks, traffic in cursor_of(connection).execute(_CONTENTS, parameters):
        summary = summaries[run_id]
        summary.tallies = {tally.key: tally for tally in map(TALLY.decode, tallies)}
        summary.marks = sorted((mark for row in marks for mark in MARKS.decode(row)), key=lambda mark: mark.position)
        summary.traffic = {beat.key: beat for row in traffic for beat in BEATS.decode(row)}


def _note_collectors(connection: sa.Connection, cluster: str, silent: dict[int, RunSummary], clock: Clock) -> None:
    """A run is silent up to the latest stamp of its node's collector, unless lines of it wait to be read."""
    if not silent:
        return
    parameters = {
        "ids": list(silent),
        "cluster": cluster,
        "retried_by": clock.now - min(_RETRYING, clock.stalled_after),
        "nodes": list({each.origin.node for each in silent.values()}),
    }
    for node, stamp, unread in cursor_of(connection).execute(_COLLECTORS, parameters):
        for run_id, summary in silent.items():
            if summary.origin.node == node and run_id not in unread:
                summary.watched = stamp
