"""Reads a run's stored chunks again around new ones. Late chunks, crashes and a new catalog all take this path."""

import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import chain

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.lines.sift import Sifted
from classifier.reading.reach import GAP, MARGIN, margin
from classifier.reading.read import read
from store.database.connection import cursor_of
from store.logs.chunks import BEFORE_ALL, Located, Place, load_chunks, neighbours
from store.worker.readings import Outcome, Read, ReadChunk, store_readings
from store.worker.runs import Runs
from store.worker.set_aside import set_aside

log = logging.getLogger(__name__)
_CACHE_BYTES = 32 * 2**20
_CHUNK_OVERHEAD_BYTES = 700
_STRETCH_LINES = 50 * MARGIN
_Chunks = list[Located]


class Windows:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Only a purge changes stored chunks, so this is only a cache: losing it costs time, and changes no result.
        self._cache: OrderedDict[tuple[int, Place], Sifted] = OrderedDict()
        self._cached_bytes = 0

    def forget(self) -> None:
        """After a failover, an id may be given out again."""
        self._cache.clear()
        self._cached_bytes = 0

    def sifted(self, connection: sa.Connection, wanted: Sequence[tuple[int, Place]], runs: Runs) -> dict[int, Sifted]:
        """Gives the chunks by id."""
        found = {key[1].id: self._cache[key] for key in wanted if key in self._cache}
        missing = [key for key in wanted if key[1].id not in found]
        loaded = load_chunks(connection, missing, runs)
        for key in missing:
            if chunk := loaded.get(key[1].id):
                found[key[1].id] = self._cache[key] = Sifted(chunk, self._catalog)
                self._cached_bytes += len(chunk.text) + _CHUNK_OVERHEAD_BYTES
        while self._cached_bytes > _CACHE_BYTES:
            self._cached_bytes -= len(self._cache.popitem(last=False)[1].chunk.text) + _CHUNK_OVERHEAD_BYTES
        return found

    def read_around(self, connection: sa.Connection, run_id: int, new: dict[Place, int], runs: Runs) -> Iterator[Read]:
        """Takes the new chunks' places and sizes. It stores no reading, so it needs no workload's lock."""
        for affected_after, context_after in _stretches(connection, run_id, new):
            affected_before, context_before = self._before(connection, run_id, affected_after[0].place, runs)
            wanted = [chunk.place for chunk in (*reversed(affected_before), *affected_after)]
            places = [*_places(context_before)[::-1], *wanted, *_places(context_after)]
            yield Read(self._read(connection, run_id, places, set(wanted), set(new), runs), reached=places[-1])

    def read_whole(self, connection: sa.Connection, run_id: int, runs: Runs) -> Outcome:
        cursor_of(connection).execute("DELETE FROM set_aside WHERE run_id = %s", [run_id])
        every = neighbours(connection, run_id, BEFORE_ALL, forwards=True)
        sizes = {chunk.place: chunk.count for chunk in every}
        return store_readings(connection, run_id, self.read_around(connection, run_id, sizes, runs))

    def already_taken(self, connection: sa.Connection, run_id: int, runs: Runs) -> Iterator[Sifted]:
        """Gives the stored chunks of a run that are no longer in the queue."""
        rows = cursor_of(connection).execute(
            "SELECT order_time, order_offset, id, count FROM chunks"
            " WHERE run_id = %s AND id NOT IN (SELECT chunk_id FROM queue)",
            [run_id],
        )
        every = iter([Located(Place(*row[:3]), row[3]) for row in rows])
        while some := margin(every, _STRETCH_LINES):
            yield from self.sifted(connection, [(run_id, chunk.place) for chunk in some], runs).values()

    def _before(self, connection: sa.Connection, run_id: int, first: Place, runs: Runs) -> tuple[_Chunks, _Chunks]:
        """Gives the chunks before `first` that it may affect, and their context. Both are nearest first."""
        earlier = neighbours(connection, run_id, first, forwards=False)
        chunks: _Chunks = []
        affected = quiet = 0
        while sum(chunk.count for chunk in chunks[:affected]) < MARGIN:
            more = margin(earlier, GAP - quiet)
            parts = self.sifted(connection, [(run_id, chunk.place) for chunk in more], runs)
            for chunk in more:
                chunks.append(chunk)
                hits = parts[chunk.place.id].hits if chunk.place.id in parts else []
                quiet += chunk.count - 1 - hits[-1] if hits else chunk.count
                if quiet >= GAP:
                    break
                if hits:
                    affected, quiet = len(chunks), 0
            if quiet >= GAP or not more:
                return chunks[:affected], chunks[affected:]
        near = margin(chunks)
        return near, margin(chain(chunks[len(near) :], earlier))

    def _read(
        self,
        connection: sa.Connection,
        run_id: int,
        places: list[Place],
        wanted: set[Place],
        new: set[Place],
        runs: Runs,
    ) -> list[ReadChunk]:
        cursor = cursor_of(connection)
        aside = {
            chunk_id for (chunk_id,) in cursor.execute("SELECT chunk_id FROM set_aside WHERE run_id = %s", [run_id])
        }
        loaded = self.sifted(connection, [(run_id, place) for place in places if place.id not in aside], runs)
        places = [place for place in places if place.id in loaded]
        parts = [loaded[place.id] for place in places]
        indexes = [index for index, place in enumerate(places) if place in wanted]
        if not indexes:
            return []
        try:
            readings = read(parts, range(indexes[0], indexes[-1] + 1), self._catalog)
        except Exception as error:
            log.exception("The classifier failed on a chunk, which is set aside")
            suspects = [place for place in places if self._fails_alone(loaded[place.id])]
            suspects = suspects or [place for place in places if place in new and place in wanted] or places
            for place in suspects:
                set_aside(connection, run_id, error, place.id, loaded[place.id].chunk.count)
            return self._read(connection, run_id, places, wanted, new, runs)
        return [(places[at], parts[at].chunk, reading) for at, reading in zip(indexes, readings, strict=True)]

    def _fails_alone(self, part: Sifted) -> bool:
        try:
            read([part], range(1), self._catalog)
        except Exception:
            return True
        return False


def _stretches(connection: sa.Connection, run_id: int, new: dict[Place, int]) -> Iterator[tuple[_Chunks, _Chunks]]:
    """Gives the chunks that some new ones may affect, from the first of these on, and the context after them."""
    waiting = sorted(new, reverse=True)
    while waiting:
        first = waiting.pop()
        later = neighbours(connection, run_id, first, forwards=True)
        affected = [Located(first, new[first])]
        lines, since_new = new[first], 0
        while since_new < MARGIN and (chunk := next(later, None)):
            affected.append(chunk)
            since_new += chunk.count
            if waiting and chunk.place >= waiting[-1] and lines < _STRETCH_LINES:
                while waiting and waiting[-1] <= chunk.place:
                    waiting.pop()
                lines, since_new = lines + since_new, 0
        yield affected, margin(later)


def _places(chunks: _Chunks) -> list[Place]:
    return [chunk.place for chunk in chunks]
