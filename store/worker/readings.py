"""Stores what the classifier read in chunks, replacing what it read there before."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from classifier.failures.overflow import fold_overflow
from classifier.failures.tally import Reading
from classifier.reading.reach import REACH
from classifier.records import LASTING, Failures, Tally
from ingest.chunk import Chunk
from store.database.connection import cursor_of
from store.database.tables import NEVER
from store.database.tables import packs as packs_table
from store.logs.chunks import BEFORE_ALL, Place
from store.worker.runs import MARKS, TALLY
from store.worker.span import Span

TallyKey = tuple[str, int, int]
ReadChunk = tuple[Place, Chunk, Reading]
_PackKey = tuple[int, str, int, int]
_MarksRow = tuple[int, bytes, int]
_Part = tuple[Tally, int]
"""A tally, and when its last chunk arrived."""
FAILURES = msgspec.msgpack.Decoder(Failures)
_encode = msgspec.msgpack.encode
_STORED = """
SELECT
    ARRAY(
        SELECT (chunk_id, fingerprint, role, bucket, tally, failures) FROM packs
        WHERE run_id = %(run)s AND chunk_id = ANY(%(chunks)b::int8[])
    ),
    ARRAY(SELECT (chunk_id, marks, received) FROM marks WHERE run_id = %(run)s AND chunk_id = ANY(%(chunks)b::int8[])),
    ARRAY(SELECT DISTINCT fingerprint FROM tallies WHERE run_id = %(run)s)
"""


@dataclass
class Outcome:
    changed: bool = False
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many failures went from one fingerprint to another."""
    span: Span = field(default_factory=Span)
    """The times of the failures and marks that came or went."""
    open_ended: bool = False
    reached: Place = BEFORE_ALL
    """The last chunk that was looked at."""


class Read(NamedTuple):
    chunks: list[ReadChunk]
    reached: Place
    """The last chunk that was looked at."""


def store_readings(connection: sa.Connection, run_id: int, reads: Iterable[Read]) -> Outcome:
    total = Outcome()
    for chunks, reached in reads:
        total.reached = reached
        if chunks:
            outcome = _replace_readings(connection, run_id, chunks)
            total.open_ended |= outcome.open_ended
            total.changed |= outcome.changed
            total.moves += outcome.moves
            total.span = total.span.including(*outcome.span)
    return total


def _replace_readings(connection: sa.Connection, run_id: int, read: Sequence[ReadChunk]) -> Outcome:
    """Takes consecutive chunks of one run. Only what differs from the stored reading is written."""
    cursor = cursor_of(connection)
    chunks = {place.id: chunk for place, chunk, _ in read}
    old_packs, old_marks, fingerprints = next(cursor.execute(_STORED, {"run": run_id, "chunks": list(chunks)}))
    old: dict[_PackKey, tuple[bytes, bytes]] = {row[:4]: row[4:] for row in old_packs}
    admitted = set(fingerprints)
    for _, _, reading in read:
        if reading.packs:
            fold_overflow(reading, admitted)
    packs = {
        (place.id, pack.tally.fingerprint, int(pack.tally.role), pack.tally.bucket): pack
        for place, _, reading in read
        for pack in reading.packs
    }
    new = {key: (_encode(pack.tally), _encode(pack.failures)) for key, pack in packs.items()}
    removed = [key for key in old if old[key] != new.get(key)]
    added = [key for key in new if new[key] != old.get(key)]
    if removed:
        cursor.executemany(
            "DELETE FROM packs WHERE (run_id, chunk_id, fingerprint, role, bucket) = (%s, %s, %s, %s, %s)",
            [(run_id, *key) for key in removed],
        )
    if added:
        with cursor.copy(f"COPY packs ({', '.join(packs_table.c.keys())}) FROM STDIN (FORMAT binary)") as copy:
            copy.set_types(["int8", "int8", "text", "int4", *["int8"] * 6, "bytea", "bytea"])
            for key in added:
                chunk, tally = chunks[key[0]], packs[key].tally
                copy.write_row((run_id, *key, *chunk.order, chunk.received, tally.first, tally.last, *new[key]))
    recount = {key[1:] for key in removed}
    growth: dict[TallyKey, list[_Part]] = {}
    for key in added:
        if key[1:] not in recount:
            growth.setdefault(key[1:], []).append((packs[key].tally, chunks[key[0]].received))
    _add_to_tallies(connection, run_id, growth)
    for tally_key in recount:
        recount_tally(connection, run_id, tally_key)
    starts = dict(zip(chunks, accumulate((chunk.count for chunk in chunks.values()), initial=0), strict=False))
    moves = _moves(_located(old, removed, starts), _located(new, added, starts)) if removed else Counter()
    marks = [(place.id, _encode(reading.marks), chunk.received) for place, chunk, reading in read if reading.marks]
    tallies = [*(TALLY.decode(old[key][0]) for key in removed), *(packs[key].tally for key in added)]
    times = [time for tally in tallies for time in (tally.first, tally.last)]
    if marks_changed := set(marks) != set(old_marks):
        _replace_marks(connection, run_id, old_marks, marks)
        times += [mark.time for _, encoded, _ in set(marks) ^ set(old_marks) for mark in MARKS.decode(encoded)]
    return Outcome(bool(removed or added or marks_changed), moves, Span().including(*times), read[-1][2].open_ended)


def recount_tally(connection: sa.Connection, run_id: int, key: TallyKey) -> None:
    cursor = cursor_of(connection)
    where = "WHERE (run_id, fingerprint, role, bucket) = (%s, %s, %s, %s)"
    rows = cursor.execute(f"SELECT tally, received FROM packs {where} ORDER BY chunk_id", [run_id, *key]).fetchall()
    if rows:
        _save_tallies(connection, run_id, {key: [(TALLY.decode(encoded), received) for encoded, received in rows]})
    else:
        cursor.execute(f"DELETE FROM tallies {where}", [run_id, *key])


def _add_to_tallies(connection: sa.Connection, run_id: int, growth: dict[TallyKey, list[_Part]]) -> None:
    if not growth:
        return
    rows = cursor_of(connection).execute(
        "SELECT fingerprint, role, bucket, tally, received FROM tallies"
        " WHERE run_id = %s AND fingerprint = ANY(%s) AND bucket = ANY(%s::int8[])",
        [run_id, list({key[0] for key in growth}), list({key[2] for key in growth})],
    )
    for row in rows:
        if row[:3] in growth:
            growth[row[:3]].insert(0, (TALLY.decode(row[3]), row[4]))
    _save_tallies(connection, run_id, growth)


def _save_tallies(connection: sa.Connection, run_id: int, tallies: dict[TallyKey, list[_Part]]) -> None:
    rows = []
    for key, parts in tallies.items():
        total = reduce(Tally.plus, (part for part, _ in parts))
        ends = (total.last // LASTING + 1) * LASTING if total.last else NEVER
        rows.append((run_id, *key, max(received for _, received in parts), ends, _encode(total)))
    cursor_of(connection).executemany(
        """
        INSERT INTO tallies (run_id, fingerprint, role, bucket, received, ends, tally)
        VALUES (%s, %s, %s, %s, %s, %s, %b)
        ON CONFLICT (run_id, fingerprint, role, bucket) DO UPDATE
        SET received = excluded.received, ends = excluded.ends, tally = excluded.tally
        """,
        rows,
    )


def _replace_marks(connection: sa.Connection, run_id: int, old: list[_MarksRow], new: list[_MarksRow]) -> None:
    cursor = cursor_of(connection)
    if old:
        delete = "DELETE FROM marks WHERE run_id = %s AND chunk_id = ANY(%b::int8[])"
        cursor.execute(delete, [run_id, [chunk_id for chunk_id, _, _ in old]])
    insert = "INSERT INTO marks (run_id, chunk_id, marks, received) VALUES (%s, %s, %b, %s)"
    cursor.executemany(insert, [(run_id, *row) for row in new])


def _located(
    packs: dict[_PackKey, tuple[bytes, bytes]], keys: list[_PackKey], starts: dict[int, int]
) -> set[tuple[int, str]]:
    return {(starts[key[0]] + index, key[1]) for key in keys for index, _, _ in FAILURES.decode(packs[key][1])}


def _moves(before: set[tuple[int, str]], after: set[tuple[int, str]]) -> Counter[tuple[str, str]]:
    """Counts the changes of fingerprint. A failure that is gone is taken to have become the nearest new one."""
    arrived = sorted(after - before)
    moves: Counter[tuple[str, str]] = Counter()
    for index, fingerprint in before - after:
        at = bisect_left(arrived, (index, ""))
        nearest = min(arrived[max(0, at - 1) : at + 1], key=lambda other: abs(other[0] - index), default=None)
        if nearest and abs(nearest[0] - index) <= REACH and nearest[1] != fingerprint:
            moves[fingerprint, nearest[1]] += 1
    return moves
