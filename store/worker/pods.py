"""Keeps track of which pods are worth reading, so that a workload's cost does not grow with all it ever had."""

from collections.abc import Collection, Iterable, Mapping

import sqlalchemy as sa

from classifier.incidents.episodes import Piece
from classifier.starts.life import Life
from ingest.chunk import Workload
from store.database.connection import columns, cursor_of
from store.database.tables import NEVER
from store.worker.span import Span

PodKey = tuple[Workload, str]
_MOST_BYSTANDERS = 100
_OWN = "(cluster, namespace, workload) = (%(cluster)s, %(namespace)s, %(name)s)"


def note_changes(connection: sa.Connection, changes: Mapping[PodKey, Span]) -> None:
    """The note stays until the workload's incidents have been worked out, however often that fails."""
    if not changes:
        return
    cursor_of(connection).execute(
        """
        INSERT INTO pods (cluster, namespace, workload, pod, first, last, changed_from, changed_until)
        SELECT *, first, last FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[], %b::int8[], %b::int8[])
            AS changed (cluster, namespace, workload, pod, first, last)
        ON CONFLICT (workload, namespace, cluster, pod) DO UPDATE SET
            first = least(pods.first, excluded.first),
            last = greatest(pods.last, excluded.last),
            changed_from = least(pods.changed_from, excluded.first),
            changed_until = greatest(pods.changed_until, excluded.last)
        """,
        columns((*workload, pod, *span) for (workload, pod), span in changes.items()),
    )


def changed_span(connection: sa.Connection, workload: Workload) -> Span | None:
    """Gives None if no pod has changed."""
    query = f"SELECT min(changed_from), max(changed_until) FROM pods WHERE {_OWN} AND changed_from IS NOT NULL"
    first, last = next(cursor_of(connection).execute(query, workload._asdict()))
    return None if first is None else Span(first, last)


def pods_to_read(connection: sa.Connection, workload: Workload, during: range) -> set[str]:
    """Gives those that are live, changed or failed then, and the latest others, which show whether it served."""
    rows = cursor_of(connection).execute(
        f"""
        SELECT pod FROM pods WHERE {_OWN} AND (live OR changed_from IS NOT NULL)
        UNION SELECT pod FROM pods WHERE {_OWN} AND failed > 0 AND failed >= %(start)s
            AND (first <= %(stop)s OR failed = {NEVER})
        UNION (
            SELECT pod FROM pods WHERE {_OWN} AND first <= %(stop)s ORDER BY last DESC LIMIT {_MOST_BYSTANDERS}
        )
        """,
        {**workload._asdict(), "start": during.start, "stop": during.stop},
    )
    return {pod for (pod,) in rows}


def note_failures(connection: sa.Connection, workload: Workload, life: Life, pieces: Iterable[Piece]) -> None:
    tallies = [(summary, tally) for summary in life.summaries for tally in summary.tallies.values()]
    tallies += [(entry.summary, entry.tally) for piece in pieces for entry in piece.entries if entry.unlogged]
    failed: dict[str, int] = {}
    for summary, tally in tallies:
        failed[summary.run.pod] = max(failed.get(summary.run.pod, 0), tally.last or NEVER)
    if failed:
        cursor_of(connection).execute(
            f"""
            UPDATE pods SET failed = time FROM unnest(%(pods)s::text[], %(times)b::int8[]) AS found (name, time)
            WHERE {_OWN} AND pod = name AND time > failed
            """,
            {**workload._asdict(), "pods": [*failed], "times": [*failed.values()]},
        )


def note_live(connection: sa.Connection, workload: Workload, life: Life) -> None:
    """Takes the life of all the pods that were live or had changed. Their changes are now reflected."""
    live = life.pods.with_readiness("ready", "unready") | {wait.pod for wait in life.waits}
    cursor_of(connection).execute(
        f"""
        UPDATE pods SET (live, changed_from, changed_until) = (pod = ANY(%(live)s), NULL, NULL)
        WHERE {_OWN} AND pod = ANY(ARRAY(
            SELECT pod FROM pods WHERE {_OWN} AND (live OR changed_from IS NOT NULL)
                AND (changed_from IS NOT NULL OR pod <> ALL(%(live)s))
            UNION ALL SELECT pod FROM pods WHERE {_OWN} AND pod = ANY(%(live)s) AND NOT live
        ))
        """,
        {**workload._asdict(), "live": list(live)},
    )


def forget_pods(connection: sa.Connection, workload: Workload, names: Collection[str]) -> None:
    if names:
        query = f"DELETE FROM pods WHERE {_OWN} AND pod = ANY(%(pods)s)"
        cursor_of(connection).execute(query, {**workload._asdict(), "pods": list(names)})
