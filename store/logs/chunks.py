"""Writes chunks, and reads them back."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from ingest import timestamps
from ingest.chunk import Chunk, Origin, Run, workload_of
from ingest.collectors.uploads import PARTS_PREFIX
from store.database import locks
from store.database.connection import columns, confirmed_transaction, cursor_of, limit_silence
from store.logs.partitions import day_of, ensure_partition
from store.logs.parts import date_part
from store.purging.traces import Traces

# One statement, since a trip to the server costs more than a small chunk does. The small fields travel as JSON,
# which is far quicker to write than arrays; the large ones as one value, of which each chunk has four slices.
_INSERT = """
WITH data AS MATERIALIZED (
    SELECT %(data)b::bytea -- Named once, as the planner copies a value wherever it stands.
), given AS MATERIALIZED (
    SELECT * FROM json_to_recordset(%(rows)s::text::json) AS given (
        n int4, digest bytea, run_id int8, order_time int8, order_offset int8, received int8, first_time int8,
        last_time int8, dated int8, day date, count int4, stamped bool, lane int4, workload text, origin bytea,
        cluster text, namespace text, pod text, container text, instance text,
        at int4, bytes int4, time_bytes int4, stream_bytes int4, number_bytes int4
    )
), unseen AS (
    -- Sorted, so that two replicas that are sent the same batches cannot deadlock.
    INSERT INTO digests (digest, day) SELECT digest, day FROM given ORDER BY digest
    ON CONFLICT DO NOTHING RETURNING digest
), new AS MATERIALIZED (
    SELECT nextval('chunk_ids') AS id, * FROM (SELECT * FROM given WHERE digest IN (TABLE unseen) ORDER BY n) AS ordered
), stored AS (
    INSERT INTO chunks (
        id, run_id, order_time, order_offset, received, first_time, last_time, dated, day, count, stamped,
        text, times, streams, numbers
    )
    SELECT id, run_id, order_time, order_offset, received, first_time, last_time, dated, day, count, stamped,
        convert_from(substring(own FOR bytes), 'UTF8'),
        substring(own FROM 1 + bytes FOR time_bytes),
        substring(own FROM 1 + bytes + time_bytes FOR stream_bytes),
        substring(own FROM 1 + bytes + time_bytes + stream_bytes)
    FROM new, LATERAL (
        SELECT substring((TABLE data) FROM at FOR bytes + time_bytes + stream_bytes + number_bytes) AS own OFFSET 0
    ) AS slice
), queued AS (
    INSERT INTO queue (chunk_id, run_id, order_time, order_offset, received, lane, count, bytes, workload, origin)
    SELECT id, run_id, order_time, order_offset, received, lane, count, bytes, workload, origin FROM new
), first_seen AS (
    -- A row that exists is left alone, as the worker may be correcting it.
    INSERT INTO runs (id, cluster, namespace, pod, container, instance, workload, origin)
    SELECT DISTINCT ON (run_id) run_id, cluster, namespace, pod, container, instance, workload, origin FROM new
    WHERE (SELECT 1 FROM runs WHERE runs.id = new.run_id) IS NULL ORDER BY run_id, n
    ON CONFLICT DO NOTHING
)
SELECT n FROM new
"""
_SILENCE_SECONDS = 30.0
_STATEMENT_BYTES = 8 * 2**20
_ORIGIN = msgspec.msgpack.Decoder(Origin)


class Place(NamedTuple):
    """Where a chunk is in its run. Places sort as the run's lines do."""

    order_time: int
    order_offset: int
    id: int


BEFORE_ALL = Place(-1, -1, -1)


class Located(msgspec.Struct):
    """A stored chunk's place, and its number of lines."""

    place: Place
    count: int


class ChunkWriter:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._days: set[date] = set()
        self._traces = Traces()

    def write(self, chunks: Sequence[Chunk]) -> list[bool]:
        """Commits the chunks with their rows in the queue. Says of each whether it was new, or a resend."""
        if not chunks:
            return []
        try:
            for day in {day_of(chunk.received) for chunk in chunks} - self._days:
                ensure_partition(self._engine, day)
                self._days.add(day)
            with confirmed_transaction(self._engine) as connection:
                # A resend waits for this transaction to end, and retention must not delete a run before it does.
                limit_silence(connection, _SILENCE_SECONDS, then=locks.sharing(locks.RUNS))
                # Under that lock, a purge either has left its traces or will find these chunks.
                traces = self._traces = self._traces.brought_up_to_date(connection)
                for chunk in chunks:
                    chunk.text = traces.mask(chunk.text)
                return [is_new for some in _slices(chunks) for is_new in _insert(connection, some)]
        except Exception:
            self._days.clear()  # The database may have been restored, or replaced.
            raise


def _slices(chunks: Sequence[Chunk]) -> Iterator[Sequence[Chunk]]:
    """A statement is copied several times on its way, so a large commit is made of many."""
    start = size = 0
    for index, chunk in enumerate(chunks):
        if size > _STATEMENT_BYTES:
            yield chunks[start:index]
            start, size = index, 0
        size += len(chunk.text) + 16 * chunk.count
    yield chunks[start:]


def _insert(connection: sa.Connection, chunks: Sequence[Chunk]) -> list[bool]:
    rows: list[dict[str, object]] = []
    parts: list[bytes] = []
    previous: dict[Run, Chunk] = {}
    at = 1
    for n in sorted({chunk.digest: n for n, chunk in reversed(list(enumerate(chunks)))}.values()):
        chunk = chunks[n]
        if not chunk.stamps and chunk.run.instance.startswith(PARTS_PREFIX):
            date_part(connection, chunk, previous.get(chunk.run))
            previous[chunk.run] = chunk
        times = chunk.stamps or _own_times(chunk)
        own = (chunk.text, _pack(times), chunk.streams, _pack(chunk.numbers))
        rows.append(
            {
                **_about(chunk.run, chunk.origin),
                "n": n,
                "digest": f"\\x{chunk.digest.hex()}",
                "order_time": chunk.order[0],
                "order_offset": chunk.order[1],
                "received": chunk.received,
                "first_time": min(times) or min(filter(None, times), default=0),
                "last_time": max(times),
                "dated": chunk.dated,
                "day": day_of(chunk.received),
                "count": chunk.count,
                "stamped": bool(chunk.stamps),
                "at": at,
                **dict(zip(("bytes", "time_bytes", "stream_bytes", "number_bytes"), map(len, own), strict=True)),
            }
        )
        parts += own
        at += sum(map(len, own))
    cursor = cursor_of(connection)
    new = {n for (n,) in cursor.execute(_INSERT, {"rows": msgspec.json.encode(rows).decode(), "data": b"".join(parts)})}
    if not new:
        # The first copy's commit may have been cut before a synchronous standby had it. Locking a row writes WAL, so
        # this commit waits for the standby, which then has all that came before.
        cursor.execute("SELECT FROM digests WHERE digest = %b FOR KEY SHARE", [chunks[0].digest])
    return [n in new for n in range(len(chunks))]


@lru_cache(maxsize=4096)
def _about(run: Run, origin: Origin) -> dict[str, object]:
    cluster, namespace, workload = workload_of(run, origin)
    return {
        **msgspec.structs.asdict(run),
        "run_id": run.key,
        "lane": locks.lane_of(cluster, namespace),
        "workload": workload,
        "origin": f"\\x{encode_origin(origin).hex()}",
    }


def load_chunks(
    connection: sa.Connection, wanted: Sequence[tuple[int, Place]], runs: dict[int, tuple[Run, Origin]]
) -> dict[int, Chunk]:
    """Takes each chunk's run and place, and gives by id those that retention has not dropped."""
    if not wanted:
        return {}
    rows = cursor_of(connection).execute(
        """
        SELECT c.id, c.run_id, c.order_time, c.order_offset, c.received, c.count, c.stamped, c.dated,
               textsend(c.text), c.times, c.streams, c.numbers
        FROM unnest(%b::int8[], %b::int8[], %b::int8[], %b::int8[]) AS wanted (run_id, order_time, order_offset, id),
        LATERAL (
            SELECT * FROM chunks
            WHERE (run_id, order_time, order_offset, id)
                = (wanted.run_id, wanted.order_time, wanted.order_offset, wanted.id)
            LIMIT 1
        ) AS c
        """,
        columns((run_id, *place) for run_id, place in wanted),
    )
    return {
        chunk_id: Chunk(
            *runs[run_id],
            text,
            count,
            (time, offset),
            received,
            unpack(times) if stamped else (),
            streams,
            unpack(numbers),
            dated=dated,
            anchors=unpack(times) if dated else (),
        )
        for chunk_id, run_id, time, offset, received, count, stamped, dated, text, times, streams, numbers in rows
    }


def neighbours(connection: sa.Connection, run_id: int, place: Place, *, forwards: bool) -> Iterator[Located]:
    """Gives the chunks beyond `place`, nearest first. They are looked up as they are asked for."""
    comparison, order = (">", "ASC") if forwards else ("<", "DESC")
    query = f"""
        SELECT order_time, order_offset, id, count FROM chunks
        WHERE run_id = %s AND (order_time, order_offset, id) {comparison} (%s::int8, %s::int8, %s::int8)
        ORDER BY order_time {order}, order_offset {order}, id {order} LIMIT %s
    """
    limit = 16
    while True:
        rows = cursor_of(connection).execute(query, [run_id, *place, limit]).fetchall()
        for time, offset, chunk_id, count in rows:
            place = Place(time, offset, chunk_id)
            yield Located(place, count)
        if len(rows) < limit:
            return
        limit = min(4096, 8 * limit)


def encode_origin(origin: Origin) -> bytes:
    return msgspec.msgpack.encode(msgspec.structs.replace(origin, labels=()))


@lru_cache(maxsize=4096)
def decode_origin(encoded: bytes) -> Origin:
    return _ORIGIN.decode(encoded)


def unpack(packed: bytes) -> Sequence[int]:
    numbers = array("q", packed)
    if sys.byteorder == "little":
        numbers.byteswap()
    return numbers


def _pack(values: Iterable[int]) -> bytes:
    numbers = array("q", values)
    if sys.byteorder == "little":
        numbers.byteswap()
    return numbers.tobytes()


def _own_times(chunk: Chunk) -> list[int]:
    times, time = [], 0
    near = 0 if chunk.anchors else chunk.near(0)
    for index, line in enumerate(chunk.text.decode().split("\n")[:-1]):
        time = timestamps.line_time(line, near or chunk.near(index)) or time
        times.append(time)
    return times
