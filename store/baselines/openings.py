"""Copies the openings of starts from their chunks, and keeps the copies up to date."""

from collections.abc import Collection, Mapping
from datetime import date

import sqlalchemy as sa

from classifier.changes.openings import LINES, LINES_BEFORE, Opening, Part, opening_in
from classifier.reading.reach import margin
from classifier.records import Moment, StartProfile
from ingest.chunk import Run, Workload
from store.database.connection import columns, cursor_of
from store.database.tables import NEVER
from store.logs.chunks import BEFORE_ALL, Located, Place, load_chunks, neighbours
from store.logs.partitions import day_of
from store.worker.runs import MARKS

_OWN = "(cluster, namespace, workload) = (%s, %s, %s)"
_KEY = "(run_id, order_time, order_offset, line)"


class StoredOpenings:
    """Lasts for one transaction."""

    def __init__(self, connection: sa.Connection, workload: Workload) -> None:
        self._connection, self._workload = connection, workload
        self._known: dict[tuple[int, ...], Opening] = {}

    def __call__(self, start: StartProfile) -> Opening | None:
        if (key := start.key) not in self._known:
            query = f"SELECT before, body FROM openings WHERE {_KEY} = (%s::int8, %s::int8, %s::int8, %s::int8)"
            row = cursor_of(self._connection).execute(query, key).fetchone()
            self._known[key] = Opening(*row) if row else self._copy(start)
        return self._known[key] if self._known[key].body else None

    def keep_only(self, starts: Collection[StartProfile]) -> None:
        kept = "SELECT * FROM unnest(%b::int8[], %b::int8[], %b::int8[], %b::int8[])"
        keys = columns(start.key for start in starts) if starts else [[]] * 4
        cursor_of(self._connection).execute(
            f"DELETE FROM openings WHERE {_OWN} AND {_KEY} NOT IN ({kept})", [*self._workload, *keys]
        )

    def seal(self, day: date) -> None:
        """Makes the copies final that cannot be made again once a day's logs are dropped."""
        query = f"UPDATE openings SET reaches = NULL WHERE {_OWN} AND day <= %s"
        cursor_of(self._connection).execute(query, [*self._workload, day])

    def _copy(self, start: StartProfile) -> Opening:
        run_id, line = start.began.run, start.banner[2] if start.banner else 0
        opening, day, reaches = Opening("", ""), None, NEVER
        if first := self._first_chunk(start):
            before = margin(neighbours(self._connection, run_id, first.place, forwards=False), LINES_BEFORE - line)
            after = margin(neighbours(self._connection, run_id, first.place, forwards=True), line + LINES - first.count)
            wanted = [(run_id, each.place) for each in (*reversed(before), first, *after)]
            loaded = load_chunks(self._connection, wanted, {run_id: (Run(), start.origin)})
            chunks = [loaded[place.id] for _, place in wanted]
            parts = [Part(chunk.order, chunk.count, chunk.text) for chunk in chunks]
            opening = opening_in(parts, sum(each.count for each in before) + line, start.restart)
            day = day_of(min(chunk.received for chunk in chunks))
            if sum(each.count for each in (first, *after)) >= line + LINES:
                reaches = chunks[-1].order[0]
        cursor_of(self._connection).execute(
            "INSERT INTO openings (run_id, order_time, order_offset, line, cluster, namespace, workload, before, body,"
            f" day, reaches) VALUES ({', '.join(['%s'] * 11)})",
            [*start.key, *self._workload, *opening, day, reaches],
        )
        return opening

    def _first_chunk(self, start: StartProfile) -> Located | None:
        """Gives None if retention has dropped it."""
        if start.banner:
            return _chunk_of_banner(self._connection, start.began)
        first = next(neighbours(self._connection, start.began.run, BEFORE_ALL, forwards=True), None)
        return None if first and 0 < start.began.time < first.place.order_time else first


def outdate_openings(connection: sa.Connection, earliest: Mapping[int, int]) -> list[int]:
    """Takes the order time of each run's earliest new chunk. Gives the runs whose copies that has outdated."""
    rows = cursor_of(connection).execute(
        """
        DELETE FROM openings USING unnest(%b::int8[], %b::int8[]) AS new (id, time)
        WHERE run_id = new.id AND new.time <= reaches RETURNING run_id
        """,
        columns(earliest.items()),
    )
    return [run_id for (run_id,) in rows]


def _chunk_of_banner(connection: sa.Connection, banner: Moment) -> Located | None:
    """Chunks with one stamp have one order, so their marks say which it is."""
    rows = cursor_of(connection).execute(
        """
        SELECT id, count, marks FROM chunks JOIN marks ON (marks.run_id, chunk_id) = (chunks.run_id, id)
        WHERE (chunks.run_id, order_time, order_offset) = (%s::int8, %s::int8, %s::int8) ORDER BY id
        """,
        [banner.run, *banner.position[:2]],
    )
    for chunk_id, count, marks in rows.fetchall():
        if any(mark.kind == "starts" and mark.position == banner.position for mark in MARKS.decode(marks)):
            return Located(Place(*banner.position[:2], chunk_id), count)
    return None
