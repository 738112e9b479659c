"""Each time that an incident happened."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import msgspec
import sqlalchemy as sa

from classifier.records import Sources
from ingest.chunk import Workload
from ingest.timestamps import to_datetime
from store.cursors import decode_cursor, encode_cursor
from store.database.connection import columns, cursor_of
from store.database.tables import incidents
from store.incidents.closed import closed_sources
from store.incidents.stored import StoredIncident
from store.worker.readings import FAILURES
from store.worker.runs import load_runs

_Key = tuple[int, ...]
"""Time, run, the chunk's order and id, and the line's index."""
_PACKS_AT_ONCE = 256
_NEWEST = (2**63 - 1,) * 6


@dataclass
class Failure:
    time: datetime | None
    count: int
    """More than 1 for an Event that stands for several."""
    cluster: str
    namespace: str | None
    pod: str | None
    container: str | None
    node: str | None
    position: str
    """Give it to the logs route as `around` for the lines on both sides."""


@dataclass
class FailurePage:
    failures: list[Failure]
    next_cursor: str | None


def list_failures(
    connection: sa.Connection, incident: StoredIncident, limit: int = 100, cursor: str | None = None
) -> FailurePage:
    """Gives the newest first. Those whose logs retention has dropped are only counted."""
    before = decode_cursor("failures", cursor, 6) if cursor else _NEWEST
    newest = _newest(connection, incident, limit + 1, before)
    runs = load_runs(connection, {key[1] for key, _ in newest})
    failures = []
    for key, count in newest[:limit]:
        if key[1] in runs:
            run, origin = runs[key[1]]
            names = run.namespace or None, run.pod or None, run.container or None, origin.node or None
            time = to_datetime(key[0]) if key[0] else None
            failures.append(Failure(time, count, run.cluster, *names, encode_cursor("line", key)))
    return FailurePage(failures, encode_cursor("failures", newest[limit - 1][0]) if len(newest) > limit else None)


def latest_times(connection: sa.Connection, incident: StoredIncident, limit: int) -> list[tuple[datetime, int]]:
    """Gives the time and the count of the newest failures that have a time."""
    return [(to_datetime(key[0]), count) for key, count in _newest(connection, incident, limit, _NEWEST) if key[0]]


def _newest(connection: sa.Connection, incident: StoredIncident, most: int, before: _Key) -> list[tuple[_Key, int]]:
    sources = _sources(connection, incident)
    unlogged: list[tuple[_Key, int]] = [((time, run, *at[:2], 0, at[2]), 1) for run, time, at in sources.unlogged]
    # A heap, with the oldest of them first.
    kept = sorted(each for each in unlogged if each[0] < before)[-most:]
    for bound, packed in _packs(connection, sources, before):
        if len(kept) == most and bound < kept[0][0][:5]:
            break
        for index, time, count in FAILURES.decode(packed):
            if (key := (time, *bound[1:], index)) < before:
                (heapq.heappush if len(kept) < most else heapq.heappushpop)(kept, (key, count))
    return sorted(kept, reverse=True)


def _sources(connection: sa.Connection, incident: StoredIncident) -> Sources:
    encoded = connection.scalar(sa.select(incidents.c.sources).where(incidents.c.id == int(incident.id)))
    if not encoded or incident.status == "retracted":
        return Sources()
    workload = Workload(incident.cluster, incident.namespace or "", incident.workload)
    parts = [msgspec.msgpack.decode(encoded, type=Sources), *closed_sources(connection, workload, incident.fingerprint)]
    return Sources(
        list({tally for part in parts for tally in part.tallies}), [each for part in parts for each in part.unlogged]
    )


def _packs(connection: sa.Connection, sources: Sources, before: _Key) -> Iterator[tuple[_Key, bytes]]:
    """Gives packs by their newest failure, each with a key that none of its failures is above."""
    after = _NEWEST[:5]
    while sources.tallies:
        rows = cursor_of(connection).execute(
            """
            SELECT last, run_id, order_time, order_offset, chunk_id, failures
            FROM unnest(%s::int8[], %s::text[], %s::int4[]) AS wanted (run_id, fingerprint, role)
            JOIN packs USING (run_id, fingerprint, role)
            WHERE chunk_id > 0
              AND (first, run_id, order_time, order_offset, chunk_id)
                  <= (%s::int8, %s::int8, %s::int8, %s::int8, %s::int8)
              AND (last, run_id, order_time, order_offset, chunk_id)
                  < (%s::int8, %s::int8, %s::int8, %s::int8, %s::int8)
            ORDER BY 1 DESC, 2 DESC, 3 DESC, 4 DESC, 5 DESC FETCH FIRST (%s) ROWS WITH TIES
            """,
            [*columns(sources.tallies), *before[:5], *after, _PACKS_AT_ONCE],
        )
        packs = [(row[:5], row[5]) for row in rows]
        yield from packs
        if len(packs) < _PACKS_AT_ONCE:
            return
        after = packs[-1][0]
