"""The lines around one line."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import sqlalchemy as sa

from ingest.chunk import Run
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.timestamps import to_datetime
from store.access.scope import Scope
from store.cursors import decode_cursor
from store.database.tables import chunks, runs
from store.logs.lines import Found, LogFilter, LogLine, describe, run_conditions, take, walk
from store.worker.runs import load_runs, runs_of_pods

Side = Literal["around", "before", "after"]
_Conditions = list[sa.ColumnElement[bool]]
_SECOND = 10**6
_MOST_STATEMENTS = 2000


@dataclass
class Context:
    """A page of a container's log across its restarts, with what Kubernetes said of it."""

    lines: list[LogLine] = field(default_factory=list)
    focus: int | None = None
    """The index of the line that was asked for."""
    is_last_word: bool = False
    """No line reports the failure that was asked for, so the focus is on the last line before it."""
    statements: frozenset[int] = frozenset()
    """The indexes of the lines that Kubernetes said."""
    restarts: frozenset[int] = frozenset()
    """The indexes of the lines with which another run begins."""
    earlier: str | None = None
    later: str | None = None
    """The positions from which to go on, if there is more."""


class _Position(NamedTuple):
    time: int
    run_id: int
    order_time: int
    order_offset: int
    chunk_id: int
    """0 for a failure that no line reports, such as a silent exit."""
    offset: int

    @property
    def place(self) -> tuple[int, ...]:
        return self.order_time, self.run_id, self.order_offset, self.chunk_id, self.offset


def lines_around(connection: sa.Connection, scope: Scope, position: str, limit: int) -> list[LogLine]:
    """Gives lines of one run."""
    at = _Position(*decode_cursor("line", position, 6))
    in_run = [chunks.c.run_id == at.run_id, *run_conditions(scope, LogFilter())]
    place = at.place if at.chunk_id else _last_by(connection, in_run, at.time) or at.place
    before = _before(connection, in_run, place, limit // 2)
    return describe(connection, [*before, *_after(connection, in_run, _moved(place, -1), limit - len(before))])


def context_of(connection: sa.Connection, scope: Scope, position: str, limit: int, side: Side = "around") -> Context:
    """Pages never overlap: a statement goes on the page of the last line that was logged before it."""
    at = _Position(*decode_cursor("line", position, 6))
    if not connection.scalar(sa.select(runs.c.id).where(runs.c.id == at.run_id, scope.of(runs))):
        return Context()
    logging, stating = _runs_beside(connection, at.run_id)
    logged: _Conditions = [chunks.c.run_id.in_(logging)]
    if at.run_id in stating:
        place = _last_by(connection, logged, _end_of_second(at.time)) or (0, 0, 0, 0, 0)
    else:
        place = at.place if at.chunk_id else _last_by(connection, [chunks.c.run_id == at.run_id], at.time) or at.place

    most_before = {"around": limit // 2, "before": limit, "after": 0}[side]
    # One more on each side tells whether the log goes on.
    before = _before(connection, logged, _moved(place, side == "after"), most_before + 1)
    after = _after(connection, logged, _moved(place, -(side != "after")), limit - most_before + 1)
    previous = before.pop(0) if len(before) > most_before else None
    following = after.pop() if len(after) > limit - most_before else None
    page = [*before, *after]
    since = page[0].time if previous and page else 0
    said = _statements(connection, stating, since, following.time if following else None)
    found = _merged(page, said)

    lines = describe(connection, found)
    places = [line.place for line in found]
    wanted = at.place if at.chunk_id else place
    focus = places.index(wanted) if side == "around" and wanted in places else None
    restarts = [
        line for last, line in zip([previous, *page], page, strict=False) if last and last.run_id != line.run_id
    ]
    return Context(
        lines,
        focus,
        is_last_word=not at.chunk_id,
        statements=frozenset(index for index, line in enumerate(found) if line.run_id in stating),
        restarts=frozenset(places.index(line.place) for line in restarts),
        earlier=lines[places.index(page[0].place)].position if previous and page else None,
        later=lines[places.index(page[-1].place)].position if following and page else None,
    )


def _runs_beside(connection: sa.Connection, run_id: int) -> tuple[set[int], set[int]]:
    """Gives the runs of the same container, and the statements about it or its whole pod."""
    own = load_runs(connection, [run_id])
    run = own[run_id][0]
    beside = {key: other for key, (other, _) in (runs_of_pods(connection, [run]) or own).items()}
    alike = {key for key, other in beside.items() if _may_share_container(run, other)}
    stating = {key for key in alike if beside[key].instance.startswith(KUBERNETES_PREFIX)}
    return alike - stating, stating


def _may_share_container(one: Run, other: Run) -> bool:
    return not one.container or other.container in ("", one.container)


def _statements(connection: sa.Connection, stating: set[int], since: int, until: int | None) -> list[Found]:
    wanted = LogFilter(until=to_datetime(until) if until else None)
    found = take(walk(connection, [chunks.c.run_id.in_(stating)], wanted, None, True), _MOST_STATEMENTS)
    timed = sorted((_end_of_second(line.time), line) for line in found)
    return [line for time, line in timed if since <= time and (not until or time < until)]


def _end_of_second(time: int) -> int:
    """Kubernetes cuts its times to the second, which would put a container's end before its last lines."""
    return time if time % _SECOND else time + _SECOND - 1


def _merged(logged: Sequence[Found], statements: Sequence[Found]) -> list[Found]:
    """Keeps each side's own order, whatever its times."""
    timed = [(line.time, line) for line in logged], [(_end_of_second(line.time), line) for line in statements]
    return [line for _, line in heapq.merge(*timed, key=lambda pair: pair[0])]


def _last_by(connection: sa.Connection, among: _Conditions, time: int) -> tuple[int, ...] | None:
    """Gives the place of the last line that was logged by then."""
    if not 0 < time < 2**55:
        return None
    last = take(walk(connection, among, LogFilter(until=to_datetime(time)), None, True), 1)
    return last[0].place if last else None


def _before(connection: sa.Connection, among: _Conditions, place: Sequence[int], limit: int) -> list[Found]:
    return take(walk(connection, among, LogFilter(), place, True), limit)[::-1]


def _after(connection: sa.Connection, among: _Conditions, place: Sequence[int], limit: int) -> list[Found]:
    return take(walk(connection, among, LogFilter(), place, False), limit)


def _moved(place: Sequence[int], lines: int) -> tuple[int, ...]:
    return *place[:4], place[4] + lines
