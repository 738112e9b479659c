"""Pages of lines with cursors that miss nothing.

A listing is in log order, as of the moment of its first page. What is stored after that moment, however old its
times, follows in the order of arrival.
"""

from dataclasses import dataclass

import sqlalchemy as sa

from ingest.errors import BadInput
from store.access.scope import Scope
from store.cursors import decode_cursor, encode_cursor, kind_of
from store.logs.arrivals import last_settled_chunk
from store.logs.lines import LogFilter, LogLine, list_arrivals, list_in_log_order

_ARRIVALS = "arrivals"
_WHOLE_CHUNK = 2**31


@dataclass
class LogPage:
    lines: list[LogLine]
    next_cursor: str | None
    end_cursor: str | None = None
    """Give it as `cursor` at any later time, for the lines stored since. It comes with the page that has the newest
    lines, unless a commit is stuck."""


def list_lines(
    connection: sa.Connection,
    scope: Scope,
    wanted: LogFilter,
    *,
    limit: int = 1000,
    cursor: str | None = None,
    newest_first: bool = False,
) -> LogPage:
    if cursor and kind_of(cursor) == _ARRIVALS:
        return _arrived_after(connection, scope, wanted, decode_cursor(_ARRIVALS, cursor, 2), limit)
    kind = "logs back" if newest_first else "logs"
    # The sixth number is the last chunk of the listing. A cursor of version 0.1 lacks it.
    place = decode_cursor(kind, cursor, 5, 6) if cursor else ()
    last_chunk = next(iter(place[5:]), None) if place else last_settled_chunk(connection)
    lines, more_after = list_in_log_order(connection, scope, wanted, limit, place[:5], newest_first, last_chunk)
    if last_chunk is None:
        return LogPage(lines, encode_cursor(kind, more_after) if more_after else None)
    next_cursor = encode_cursor(kind, (*more_after, last_chunk)) if more_after else None
    if newest_first:
        return LogPage(lines, next_cursor, _end_of(last_chunk))
    if more_after:
        return LogPage(lines, next_cursor)
    since = _arrived_after(connection, scope, wanted, (last_chunk, _WHOLE_CHUNK), limit - len(lines))
    return LogPage([*lines, *since.lines], since.next_cursor, since.end_cursor)


def _arrived_after(
    connection: sa.Connection, scope: Scope, wanted: LogFilter, after: tuple[int, ...], limit: int
) -> LogPage:
    last_chunk = last_settled_chunk(connection)
    if last_chunk is None:
        return LogPage([], None, encode_cursor(_ARRIVALS, after))
    if last_chunk < after[0]:
        raise BadInput("the cursor is from another database, or from before this one was restored")
    lines, more_after = list_arrivals(connection, scope, wanted, limit, after, last_chunk)
    if more_after:
        return LogPage(lines, encode_cursor(_ARRIVALS, more_after))
    return LogPage(lines, None, _end_of(last_chunk))


def _end_of(chunk_id: int) -> str:
    return encode_cursor(_ARRIVALS, (chunk_id, _WHOLE_CHUNK))
