"""Writes down how each episode was judged, while the lines around it are at hand."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.incidents.cases import Case
from classifier.incidents.condition import health_of, served_nothing
from classifier.incidents.course import extended
from classifier.incidents.episodes import Piece
from classifier.incidents.severity import pattern_of, severity_of
from classifier.records import Course, EpisodeRecord
from classifier.starts.life import Life
from ingest.timestamps import to_datetime
from store.database.connection import cursor_of
from store.database.tables import NEVER
from store.incidents.review import Review

_INSERT = """
INSERT INTO episode_log AS old (
    incident_id, started_at, last_failure_at, count, severity, was_down, stayed_down, recovered_at
) VALUES (%s, %s, %s, %s, %s, %s, %s, %s)
ON CONFLICT (incident_id, started_at) DO UPDATE SET last_failure_at = excluded.last_failure_at, count = excluded.count,
"""
_WHOLE = f"""{_INSERT}
    severity = excluded.severity, was_down = excluded.was_down, stayed_down = excluded.stayed_down,
    recovered_at = excluded.recovered_at
WHERE old IS DISTINCT FROM excluded
"""
# Of an episode that was read only in part, what was judged of the whole stays.
_PART = f"""{_INSERT}
    stayed_down = old.stayed_down AND excluded.recovered_at IS NULL,
    recovered_at = coalesce(excluded.recovered_at, old.recovered_at)
"""
_PRUNE = """
DELETE FROM episode_log
WHERE incident_id = %s AND (started_at < %s OR (started_at >= %s AND started_at <> ALL(%s::timestamptz[])))
"""


class _Row(NamedTuple):
    started_at: datetime
    last_failure_at: datetime
    failures: int
    severity: str
    was_down: bool
    stayed_down: bool
    recovered_at: datetime | None


def log_episodes(connection: sa.Connection, changed: Iterable[tuple[int, Case, Review]], catalog: Catalog) -> None:
    """Takes each incident's id and case, and its workload's review. Failures with no time are in no episode."""
    statements: dict[str, list[tuple[object, ...]]] = {_PRUNE: [], _WHOLE: [], _PART: []}
    for incident_id, case, review in changed:
        starts = [to_datetime(start) for start, _, _ in case.course.episodes]
        if not starts:
            continue
        statements[_PRUNE].append((incident_id, to_datetime(case.course.first), starts[0], starts))
        statements[_WHOLE].append((incident_id, *_latest(case)))
        for life, pieces in (*review.read_late, (review.life, review.read)):
            for row, is_whole in _earlier(case, life, pieces, catalog):
                statements[_WHOLE if is_whole else _PART].append((incident_id, *row))
    for statement, rows in statements.items():
        if rows:
            cursor_of(connection).executemany(statement, rows)


def _latest(case: Case) -> _Row:
    incident, (start, end, count) = case.incident, case.course.episodes[-1]
    is_down = incident.condition == "down"
    was_down = is_down or _served_nobody(case.course.latest, incident.severity)
    return _Row(
        to_datetime(start), to_datetime(end), count, incident.severity, was_down, is_down, incident.recovered_at
    )


def _earlier(case: Case, life: Life, pieces: list[Piece], catalog: Catalog) -> Iterator[tuple[_Row, bool]]:
    """Judges the earlier episodes that these pieces are of, and says of each whether they are all of it."""
    listed = case.course.episodes
    read = _joined(piece for piece in pieces if piece.fingerprint == case.incident.fingerprint and piece.course.first)
    starts = {*(start for start, _, _ in listed), *(episode.start for episode in read)}
    for episode in read:
        if episode.start >= listed[-1][0]:
            continue
        own = (episode.start, episode.end, episode.count)
        start, end, count = next((each for each in listed if each[0] <= episode.start <= each[1]), own)
        health = health_of(episode, life)
        pattern = pattern_of(episode, catalog.causes.get(episode.lead.sample.cause))
        severity = severity_of(episode, pattern, health, life, catalog)
        was_down = _served_nobody(episode, severity)
        # What worked only after the next episode began is that one's recovery.
        following = min((each for each in starts if each > end), default=NEVER)
        recovered_at = to_datetime(health.recovered_at) if end <= health.recovered_at <= following else None
        stayed_down = was_down and not recovered_at and health.condition != "gone"
        row = _Row(to_datetime(start), to_datetime(end), count, severity, was_down, stayed_down, recovered_at)
        yield row, own == (start, end, count)


def _joined(pieces: Iterable[Piece]) -> list[EpisodeRecord]:
    course: Course | None = None
    by_start = {}
    for piece in pieces:
        course = extended(course, piece.course)
        by_start[course.latest.start] = course.latest
    return list(by_start.values())


def _served_nobody(episode: EpisodeRecord, severity: str) -> bool:
    has_stopped = served_nothing(episode) or all(victim.halted for victim in episode.victims)
    return severity == "critical" and has_stopped and not episode.others_served
