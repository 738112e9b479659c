"""Runs, and the worker's bookmark in each."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa

from classifier.records import Ending, Mark, Tally
from ingest.chunk import Origin, Run, Workload, workload_of
from store.database.connection import columns, cursor_of
from store.logs.chunks import BEFORE_ALL, Place, decode_origin, encode_origin

Runs = dict[int, tuple[Run, Origin]]
_RUN = "r.id, r.cluster, r.namespace, r.pod, r.container, r.instance, r.origin"
ENDING = msgspec.msgpack.Decoder(Ending)
MARKS = msgspec.msgpack.Decoder(list[Mark])
TALLY = msgspec.msgpack.Decoder(Tally)


@dataclass(slots=True)
class Bookmark:
    last: Place = BEFORE_ALL
    """The last of its chunks that the worker has taken."""
    open_ended: bool = False
    """Its next chunk must be read, even if the sift finds nothing there."""
    began: int = 0
    received: int = 0
    ending: Ending | None = None
    reaches: int = 0
    """The latest time of its new failures and marks, which may be later than its last line's."""

    @property
    def ended(self) -> int:
        return max(self.ending.line.time, self.ending.latest) if self.ending else 0


def load_runs(connection: sa.Connection, ids: Collection[int]) -> Runs:
    return _runs(cursor_of(connection).execute(f"SELECT {_RUN} FROM runs r WHERE id = ANY(%b::int8[])", [list(ids)]))


def runs_of_pods(connection: sa.Connection, runs: Iterable[Run]) -> Runs:
    pods = {(run.pod, run.namespace, run.cluster) for run in runs if run.pod}
    query = f"""
        SELECT {_RUN} FROM unnest(%s::text[], %s::text[], %s::text[]) AS p (pod, namespace, cluster)
        JOIN runs r USING (pod, namespace, cluster)
    """
    return _runs(cursor_of(connection).execute(query, columns(pods))) if pods else {}


def runs_of_workloads(connection: sa.Connection, workloads: Collection[Workload]) -> Runs:
    query = f"""
        SELECT {_RUN} FROM unnest(%s::text[], %s::text[], %s::text[]) AS w (cluster, namespace, workload), LATERAL (
            SELECT * FROM runs WHERE workload = w.workload AND cluster = w.cluster AND w.namespace IN (namespace, '')
            OFFSET 0
        ) AS r
    """
    found = _runs(cursor_of(connection).execute(query, columns(workloads)))
    return {key: known for key, known in found.items() if workload_of(*known) in workloads}


def fingerprints_in(connection: sa.Connection, workload: Workload) -> list[str]:
    query = "SELECT DISTINCT fingerprint FROM tallies WHERE run_id = ANY(%b::int8[])"
    return [each for (each,) in cursor_of(connection).execute(query, [list(runs_of_workloads(connection, [workload]))])]


def all_workloads(connection: sa.Connection) -> list[Workload]:
    rows = cursor_of(connection).execute("SELECT DISTINCT cluster, namespace, workload FROM runs")
    return sorted({workload_of(Run(cluster, namespace), Origin(name)) for cluster, namespace, name in rows})


def save_origins(connection: sa.Connection, origins: dict[int, Origin]) -> None:
    rows = [(origin.workload, encode_origin(origin), key) for key, origin in sorted(origins.items())]
    cursor_of(connection).executemany("UPDATE runs SET workload = %s, origin = %s WHERE id = %s", rows)


def load_bookmarks(connection: sa.Connection, ids: Collection[int]) -> dict[int, Bookmark]:
    rows = cursor_of(connection).execute(
        "SELECT run_id, order_time, order_offset, chunk_id, open_ended, began, received, ending"
        " FROM run_states WHERE run_id = ANY(%b::int8[])",
        [list(ids)],
    )
    return {
        key: Bookmark(
            Place(time, offset, chunk_id), is_open, began, received, ENDING.decode(ending) if ending else None
        )
        for key, time, offset, chunk_id, is_open, began, received, ending in rows
    }


def save_bookmarks(connection: sa.Connection, bookmarks: dict[int, Bookmark]) -> None:
    rows = [
        (
            key,
            *s.last,
            s.open_ended,
            s.began,
            max(s.ended, s.reaches),
            s.received,
            msgspec.msgpack.encode(s.ending) if s.ending else b"",
        )
        for key, s in bookmarks.items()
    ]
    cursor_of(connection).execute(
        """
        INSERT INTO run_states (run_id, order_time, order_offset, chunk_id, open_ended, began, ended, received, ending)
        SELECT * FROM unnest(
            %b::int8[], %b::int8[], %b::int8[], %b::int8[], %b::bool[], %b::int8[], %b::int8[], %b::int8[], %b::bytea[]
        )
        ON CONFLICT (run_id) DO UPDATE SET
            (order_time, order_offset, chunk_id, open_ended, began, ended, received, ending) = (
                excluded.order_time, excluded.order_offset, excluded.chunk_id, excluded.open_ended,
                excluded.began, greatest(run_states.ended, excluded.ended), excluded.received, excluded.ending
            )
        """,
        columns(rows),
    )


def outlived(connection: sa.Connection, ended: dict[int, int]) -> list[int]:
    """Takes when each run had ended. Gives those after which their container ran again, or was reported on."""
    if not ended:
        return []
    rows = cursor_of(connection).execute(
        """
        SELECT run.id FROM unnest(%b::int8[], %b::int8[]) AS given (id, ended), LATERAL (
            SELECT r.id FROM runs r
            JOIN runs other USING (pod, namespace, cluster, container)
            JOIN run_states bookmark ON bookmark.run_id = other.id
            WHERE r.id = given.id AND other.id <> r.id AND bookmark.ended >= given.ended - 1000000
            LIMIT 1
        ) AS run
        """,
        columns(ended.items()),
    )
    return [key for (key,) in rows]


def predecessors_ends(connection: sa.Connection, ids: Collection[int]) -> dict[int, int]:
    """Gives for each run when its container's run before it ended, if there was one."""
    rows = cursor_of(connection).execute(
        """
        SELECT r.id, (
            SELECT max(earlier.ended) FROM runs other JOIN run_states earlier ON earlier.run_id = other.id
            WHERE (other.pod, other.namespace, other.cluster, other.container)
                = (r.pod, r.namespace, r.cluster, r.container)
              AND other.id <> r.id AND strpos(other.instance, ' ') = 0 AND earlier.ended <= own.ended
        )
        FROM runs r JOIN run_states own ON own.run_id = r.id WHERE r.id = ANY(%b::int8[]) AND r.pod <> ''
        """,
        [list(ids)],
    )
    return {run_id: ended for run_id, ended in rows if ended}


def _runs(rows: Iterable[tuple[int, str, str, str, str, str, bytes]]) -> Runs:
    return {row[0]: (Run(*row[1:6]), decode_origin(row[6])) for row in rows}
