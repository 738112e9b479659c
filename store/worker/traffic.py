"""Stores each run's traffic, a row for each half hour."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec
import sqlalchemy as sa

from classifier.catalog.schema import REQUESTS
from classifier.records import HALF_HOUR, Beat
from classifier.starts.traffic import Traffic, add_beats
from store.database.connection import columns, cursor_of

BEATS = msgspec.msgpack.Decoder(list[Beat])
_Rows = dict[tuple[int, int], Traffic]
"""By run and half hour."""


def add_traffic(connection: sa.Connection, beats: Mapping[int, Iterable[Beat]], received: int) -> None:
    """Takes the beats of new chunks by run. Each chunk leaves the queue once, so none is counted twice."""
    if rows := _by_half_hour(beats):
        for run_id, half_hour, stored in _stored(connection, rows):
            add_beats(rows[run_id, half_hour], stored)
        _save(connection, rows, received)


def replace_traffic(connection: sa.Connection, run_id: int, beats: Iterable[Beat], received: int) -> None:
    """Takes the beats of all a run's stored chunks. A minute of which more is known, from dropped logs, stays."""
    if rows := _by_half_hour({run_id: beats}):
        for _, half_hour, stored in _stored(connection, rows):
            fresh = rows[run_id, half_hour]
            fresh |= {beat.key: beat for beat in stored if beat.key not in fresh or beat.count > fresh[beat.key].count}
        _save(connection, rows, received)


def _by_half_hour(beats: Mapping[int, Iterable[Beat]]) -> _Rows:
    rows: _Rows = defaultdict(dict)
    for run_id, own in beats.items():
        for beat in own:
            add_beats(rows[run_id, beat.last // HALF_HOUR], [beat])
    return rows


def _stored(connection: sa.Connection, rows: _Rows) -> list[tuple[int, int, list[Beat]]]:
    found = cursor_of(connection).execute(
        "SELECT run_id, half_hour, beats FROM unnest(%b::int8[], %b::int8[]) AS wanted (run_id, half_hour)"
        " JOIN traffic USING (run_id, half_hour)",
        columns(rows),
    )
    return [(run_id, half_hour, BEATS.decode(encoded)) for run_id, half_hour, encoded in found]


def _save(connection: sa.Connection, rows: _Rows, received: int) -> None:
    cursor_of(connection).execute(
        """
        INSERT INTO traffic (run_id, half_hour, received, has_gauges, beats)
        SELECT * FROM unnest(%b::int8[], %b::int8[], %b::int8[], %b::bool[], %b::bytea[])
        ON CONFLICT (run_id, half_hour) DO UPDATE
        SET (received, has_gauges, beats) = (excluded.received, excluded.has_gauges, excluded.beats)
        """,
        columns(
            (*key, received, any(kind not in REQUESTS for kind, _ in own), msgspec.msgpack.encode(list(own.values())))
            for key, own in rows.items()
        ),
    )
