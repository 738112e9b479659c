"""Reads stored lines back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from ingest.chunk import STREAM_NAMES, workload_of
from ingest.timestamps import from_datetime, to_datetime
from store.access.scope import EVERYTHING, Scope
from store.cursors import encode_cursor
from store.database.connection import columns, cursor_of
from store.database.tables import chunks, runs
from store.logs.chunks import unpack
from store.logs.searching import Term
from store.worker.readings import FAILURES
from store.worker.runs import Runs, load_runs

_PAGE_BYTES = 32 * 2**20
_ORDER = (chunks.c.order_time, chunks.c.run_id, chunks.c.order_offset, chunks.c.id)
_NAMES = ("cluster", "namespace", "workload", "pod", "container")


@dataclass(frozen=True)
class LogFilter:
    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None
    pod: str | None = None
    container: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    terms: Sequence[Term] = ()
    """A line must match them all."""


@dataclass
class LogLine:
    time: datetime | None
    cluster: str
    namespace: str | None
    workload: str
    pod: str | None
    container: str | None
    stream: str | None
    text: str
    incident: str | None
    """The incident whose failure this line reports."""
    position: str
    """Give it as `around` for the lines on both sides."""


class Found(NamedTuple):
    order_time: int
    run_id: int
    order_offset: int
    chunk_id: int
    offset: int
    time: int
    stream: str | None
    text: bytes

    @property
    def place(self) -> tuple[int, ...]:
        """Its place in log order."""
        return self[:5]


def list_in_log_order(
    connection: sa.Connection,
    scope: Scope,
    wanted: LogFilter,
    limit: int,
    after: Sequence[int],
    backwards: bool,
    last_chunk: int | None,
) -> tuple[list[LogLine], tuple[int, ...]]:
    """Gives lines, and the place of the last if there are more.

    A run's lines come in their order. Runs take turns a chunk at a time, by the collector's stamps.
    """
    conditions = run_conditions(scope, wanted) + ([] if last_chunk is None else [chunks.c.id <= _big(last_chunk)])
    found, more = _page(walk(connection, conditions, wanted, after, backwards), limit)
    return describe(connection, found), found[-1].place if more else ()


def list_arrivals(
    connection: sa.Connection, scope: Scope, wanted: LogFilter, limit: int, after: tuple[int, ...], last_chunk: int
) -> tuple[list[LogLine], tuple[int, ...]]:
    """The same in the order of arrival, where a place is a chunk's id and a line's offset."""
    conditions = [*run_conditions(scope, wanted), chunks.c.id <= _big(last_chunk)]
    found, more = _page(walk(connection, conditions, wanted, after, False, _ORDER[-1:]), limit)
    return describe(connection, found), (found[-1][3:5] if found else after) if more else ()


def run_conditions(scope: Scope, wanted: LogFilter) -> list[sa.ColumnElement[bool]]:
    named = [runs.c[name] == value for name in _NAMES if (value := getattr(wanted, name)) is not None]
    if not named and scope == EVERYTHING:
        return []
    return [chunks.c.run_id.in_(sa.select(runs.c.id).where(*named, scope.of(runs)))]


def walk(
    connection: sa.Connection,
    conditions: list[sa.ColumnElement[bool]],
    wanted: LogFilter,
    after: Sequence[int] | None,
    backwards: bool,
    order: Sequence[sa.ColumnElement[int]] = _ORDER,
) -> Iterator[Found]:
    """`after` is a value for each column of `order`, and then a line's offset."""
    since, until = (from_datetime(moment) if moment else None for moment in (wanted.since, wanted.until))
    query = sa.select(*_ORDER, chunks.c.text, chunks.c.times, chunks.c.streams).where(*conditions)
    if wanted.since:
        # A line does not arrive days before it is logged, which rules whole partitions out.
        earliest = max(min(wanted.since, datetime.now(UTC)), to_datetime(0)) - timedelta(days=1)
        query = query.where(chunks.c.last_time >= _big(since or 0), chunks.c.day >= earliest.date())
    if until is not None:
        query = query.where(chunks.c.first_time.between(1, _big(until)))
    if after:
        place, start = sa.tuple_(*order), sa.tuple_(*map(_big, after[:-1]))
        query = query.where(place <= start if backwards else place >= start)
    # OFFSET keeps the search outside the sort, so that a chunk is unpacked only when its turn comes.
    ordered = query.order_by(*(column.desc() if backwards else column for column in order)).offset(0).subquery()
    outer = sa.select(*list(ordered.c)[:4], sa.func.textsend(ordered.c.text), ordered.c.times, ordered.c.streams)
    outer = outer.where(*(term.may_be_in(ordered.c.run_id, ordered.c.text) for term in wanted.terms))
    with connection.execute(outer, execution_options={"stream_results": True, "max_row_buffer": 32}) as rows:
        for *key, text, packed_times, streams in rows:
            sought = [term for term in wanted.terms if key[1] not in term.runs]
            if not all(term.is_in(text) for term in sought):
                continue
            texts, times = text.split(b"\n"), unpack(packed_times)
            offsets = range(len(times))
            if after and key[-len(order) :] == list(after[:-1]):
                offsets = offsets[: max(0, after[-1])] if backwards else offsets[max(0, after[-1] + 1) :]
            for offset in reversed(offsets) if backwards else offsets:
                time = times[offset]
                if (since is not None and time < max(since, 1)) or (until is not None and not 0 < time <= until):
                    continue
                if not sought or all(term.is_in(texts[offset]) for term in sought):
                    stream = STREAM_NAMES.get(streams[offset]) if streams else None
                    yield Found(key[0], key[1], key[2], key[3], offset, time, stream, texts[offset])


def _page(lines: Iterator[Found], limit: int) -> tuple[list[Found], bool]:
    """Also says whether there may be more."""
    found = take(lines, limit + 1)
    return found[:limit], len(found) > limit or sum(len(line.text) for line in found) > _PAGE_BYTES


def take(lines: Any, limit: int) -> list[Found]:
    """Closes the generator, and with it the database's cursor."""
    found: list[Found] = []
    size = 0
    try:
        while len(found) < limit and size <= _PAGE_BYTES and (line := next(lines, None)):
            found.append(line)
            size += len(line.text)
    finally:
        lines.close()
    return found


def describe(connection: sa.Connection, found: list[Found]) -> list[LogLine]:
    known = load_runs(connection, {line.run_id for line in found})
    marked = _incident_lines(connection, found, known)
    lines = []
    for line in found:
        run, origin = known[line.run_id]
        place = (line.time, line.run_id, line.order_time, line.order_offset, line.chunk_id, line.offset)
        lines.append(
            LogLine(
                time=to_datetime(line.time) if line.time else None,
                cluster=run.cluster,
                namespace=run.namespace or None,
                workload=origin.workload,
                pod=run.pod or None,
                container=run.container or None,
                stream=line.stream,
                text=line.text.decode(),
                incident=marked.get((line.chunk_id, line.offset)),
                position=encode_cursor("line", place),
            )
        )
    return lines


def _incident_lines(connection: sa.Connection, found: list[Found], known: Runs) -> dict[tuple[int, int], str]:
    shown = {(line.run_id, line.chunk_id, *workload_of(*known[line.run_id])) for line in found}
    if not shown:
        return {}
    rows = cursor_of(connection).execute(
        """
        SELECT chunk_id, failures, coalesce(i.successor_id, i.id)
        FROM unnest(%s::int8[], %s::int8[], %s::text[], %s::text[], %s::text[])
            AS shown (run_id, chunk_id, cluster, namespace, workload)
        JOIN packs USING (run_id, chunk_id)
        JOIN incidents i USING (cluster, namespace, workload, fingerprint)
        WHERE i.status <> 'retracted' OR i.successor_id IS NOT NULL
        """,
        columns(shown),
    )
    return {
        (chunk, index): str(incident) for chunk, packed, incident in rows for index, _, _ in FAILURES.decode(packed)
    }


def _big(number: int) -> sa.ColumnElement[int]:
    return sa.literal(number, sa.BigInteger)
