"""Reads a run's stored chunks again around new ones. Late chunks, crashes and a new catalog all take this path."""

import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.lines.sift import Sifted
from classifier.reading.reach import GAP, MARGIN
from classifier.reading.read import read
from store.database.connection import cursor_of
from store.logs.chunks import BEFORE_ALL, Place, load_chunks, neighbours
from store.worker.readings import Outcome, replace_readings
from store.worker.runs import Runs
from store.worker.set_aside import set_aside

log = logging.getLogger(__name__)
_CACHE_BYTES = 32 * 2**20
_CHUNK_OVERHEAD_BYTES = 700
_STRETCH_LINES = 50 * MARGIN
_Sized = list[tuple[Place, int]]


class Windows:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        # Stored chunks never change, so keeping recent ones is no parser state: losing them costs only time.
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

    def read_around(self, connection: sa.Connection, run_id: int, new: dict[Place, int], runs: Runs) -> Outcome:
        """Takes the new chunks' places and sizes."""
        total = Outcome()
        for after, context_after in _stretches(connection, run_id, new):
            before, context_before = self._before(connection, run_id, after[0][0], runs)
            places = [place for place, _ in (*reversed(context_before), *context_after)]
            outcome = self._read(connection, run_id, places, {place for place, _ in before + after}, set(new), runs)
            total.open_ended |= outcome.open_ended
            total.reached = places[-1]
            total.changed |= outcome.changed
            total.moves += outcome.moves
        return total

    def read_whole(self, connection: sa.Connection, run_id: int, runs: Runs) -> Outcome:
        cursor_of(connection).execute("DELETE FROM set_aside WHERE run_id = %s", [run_id])
        every = neighbours(connection, run_id, BEFORE_ALL, 2**62, forwards=True)
        return self.read_around(connection, run_id, dict(every), runs)

    def _before(self, connection: sa.Connection, run_id: int, first: Place, runs: Runs) -> tuple[_Sized, _Sized]:
        """Gives the chunks before `first` that it may affect, nearest first; then those with their context."""
        chunks: _Sized = []
        affected = quiet = 0
        while sum(count for _, count in chunks[:affected]) < MARGIN:
            more = neighbours(connection, run_id, chunks[-1][0] if chunks else first, GAP - quiet, forwards=False)
            parts = self.sifted(connection, [(run_id, place) for place, _ in more], runs)
            for place, count in more:
                chunks.append((place, count))
                hits = parts[place.id].hits if place.id in parts else []
                quiet += count - 1 - hits[-1] if hits else count
                if quiet >= GAP:
                    break
                if hits:
                    affected, quiet = len(chunks), 0
            if quiet >= GAP or not more:
                return chunks[:affected], chunks
        # A chunk may be longer than a margin, so the context is counted from the last one that is wanted.
        return chunks[:affected], _extended(connection, run_id, chunks, affected, forwards=False)

    def _read(
        self,
        connection: sa.Connection,
        run_id: int,
        places: list[Place],
        wanted: set[Place],
        new: set[Place],
        runs: Runs,
    ) -> Outcome:
        cursor = cursor_of(connection)
        aside = {
            chunk_id for (chunk_id,) in cursor.execute("SELECT chunk_id FROM set_aside WHERE run_id = %s", [run_id])
        }
        loaded = self.sifted(connection, [(run_id, place) for place in places if place.id not in aside], runs)
        places = [place for place in places if place.id in loaded]
        parts = [loaded[place.id] for place in places]
        indexes = [index for index, place in enumerate(places) if place in wanted]
        if not indexes:
            return Outcome()
        try:
            readings = read(parts, range(indexes[0], indexes[-1] + 1), self._catalog)
        except Exception as error:
            log.exception("The classifier failed on a chunk, which is set aside")
            suspects = [place for place in places if self._fails_alone(loaded[place.id])]
            suspects = suspects or [place for place in places if place in new and place in wanted] or places
            for place in suspects:
                set_aside(connection, run_id, error, place.id, loaded[place.id].chunk.count)
            return self._read(connection, run_id, places, wanted, new, runs)
        results = [(places[at], parts[at].chunk, reading) for at, reading in zip(indexes, readings, strict=True)]
        return replace_readings(connection, run_id, results)

    def _fails_alone(self, part: Sifted) -> bool:
        try:
            read([part], range(1), self._catalog)
        except Exception:
            return True
        return False


def _stretches(connection: sa.Connection, run_id: int, new: dict[Place, int]) -> Iterator[tuple[_Sized, _Sized]]:
    """Gives consecutive chunks from a new one to a margin past the last that is near; then those with their context."""
    waiting = sorted(new, reverse=True)
    while waiting:
        first = waiting.pop()
        after = [(first, new[first])]
        lines, beyond = new[first], 0
        while beyond < MARGIN:
            ahead = MARGIN + (_STRETCH_LINES if waiting and lines < _STRETCH_LINES else 0)
            more = neighbours(connection, run_id, after[-1][0], ahead, forwards=True)
            for place, count in more:
                if beyond < MARGIN:
                    after.append((place, count))
                    if waiting and place >= waiting[-1] and lines < _STRETCH_LINES:
                        while waiting and waiting[-1] <= place:
                            waiting.pop()
                        lines, beyond = lines + beyond + count, 0
                    else:
                        beyond += count
            if sum(count for _, count in more) < ahead:
                break
        at_end = beyond < MARGIN
        yield after, after if at_end else _extended(connection, run_id, after, len(after), forwards=True)


def _extended(connection: sa.Connection, run_id: int, chunks: _Sized, wanted: int, *, forwards: bool) -> _Sized:
    """Makes sure of a margin of context beyond the first `wanted` chunks."""
    lacking = MARGIN - sum(count for _, count in chunks[wanted:])
    return chunks + (neighbours(connection, run_id, chunks[-1][0], lacking, forwards=forwards) if chunks else [])
