"""A workload's closed episodes, and each fingerprint's sum of them."""

from collections.abc import Iterable, Mapping

import msgspec
import sqlalchemy as sa

from classifier.incidents.course import extended
from classifier.incidents.episodes import Piece
from classifier.records import Course, Sources
from ingest.chunk import Workload
from store.database.connection import cursor_of

Past = dict[str, Course]
"""By fingerprint."""
_COURSE = msgspec.msgpack.Decoder(Course)
_OWN = "(cluster, namespace, workload) = (%s, %s, %s)"
_encode = msgspec.msgpack.encode


def sources_of(pieces: Iterable[Piece]) -> Sources:
    tallies, unlogged = set(), []
    for entry in (entry for piece in pieces for entry in piece.entries):
        tally, run_id = entry.tally, entry.summary.run.key
        if entry.unlogged:
            unlogged.append((run_id, tally.last, tally.sample.position))
        else:
            tallies.add((run_id, tally.fingerprint, int(tally.role)))
    return Sources(sorted(tallies), sorted(unlogged))


def load_past(connection: sa.Connection, workload: Workload) -> Past:
    rows = cursor_of(connection).execute(f"SELECT fingerprint, course FROM courses WHERE {_OWN}", workload)
    return {fingerprint: _COURSE.decode(course) for fingerprint, course in rows}


def save_past(connection: sa.Connection, workload: Workload, before: Mapping[str, Course], after: Past) -> None:
    """Writes what differs."""
    cursor = cursor_of(connection)
    if gone := list(before.keys() - after.keys()):
        cursor.execute(f"DELETE FROM courses WHERE {_OWN} AND fingerprint = ANY(%s)", [*workload, gone])
    if rows := [(*workload, key, _encode(course)) for key, course in after.items() if course != before.get(key)]:
        cursor.executemany(
            "INSERT INTO courses (cluster, namespace, workload, fingerprint, course) VALUES (%s, %s, %s, %s, %b)"
            " ON CONFLICT (workload, namespace, cluster, fingerprint) DO UPDATE SET course = excluded.course",
            rows,
        )


def replace_episodes(connection: sa.Connection, workload: Workload, during: range, pieces: Iterable[Piece]) -> None:
    """Takes all the pieces of some whole periods."""
    cursor = cursor_of(connection)
    cursor.execute(
        f"DELETE FROM episodes WHERE {_OWN} AND first >= %s AND first < %s", [*workload, during.start, during.stop]
    )
    cursor.executemany(
        "INSERT INTO episodes (cluster, namespace, workload, fingerprint, first, last, count, course, sources)"
        " VALUES (%s, %s, %s, %s, %s, %s, %s, %b, %b)",
        [(*workload, *_row(piece)) for piece in pieces],
    )


def sum_episodes(connection: sa.Connection, workload: Workload, before: int, known: Mapping[str, Course]) -> Past:
    """Adds the rows up afresh. A recovery that is `known` stays, as its evidence may be long past."""
    past: Past = {}
    query = f"SELECT fingerprint, course FROM episodes WHERE {_OWN} AND first < %s ORDER BY first"
    for fingerprint, course in cursor_of(connection).execute(query, [*workload, before]):
        past[fingerprint] = extended(past.get(fingerprint), _COURSE.decode(course))
    for fingerprint, course in past.items():
        if fingerprint in known and known[fingerprint].latest.end == course.latest.end:
            course.latest.recovered_at = known[fingerprint].latest.recovered_at
    return past


def closed_sources(connection: sa.Connection, workload: Workload, fingerprint: str) -> list[Sources]:
    query = f"SELECT DISTINCT sources FROM episodes WHERE {_OWN} AND fingerprint = %s"
    rows = cursor_of(connection).execute(query, [*workload, fingerprint])
    return [msgspec.msgpack.decode(sources, type=Sources) for (sources,) in rows]


def _row(piece: Piece) -> tuple[object, ...]:
    episode = piece.course.latest
    return (
        piece.fingerprint,
        episode.start,
        episode.end,
        episode.count,
        _encode(piece.course),
        _encode(sources_of([piece])),
    )
