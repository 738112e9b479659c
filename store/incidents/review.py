"""Works out one workload's incidents from its last few hours and the sum of its closed episodes.

A period closes once it is some hours behind the workload's last line. A line that comes later than that has its own
period worked out again, and the periods after it only if it bears on how an incident stands now.
"""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import sqlalchemy as sa
from msgspec.structs import replace

from classifier.classifier import Classifier
from classifier.incidents.cases import Case
from classifier.incidents.episodes import PERIOD, Piece
from classifier.incidents.group import courses_of, group
from classifier.incidents.incident import UNKNOWN
from classifier.records import EpisodeRecord
from classifier.starts.life import Clock, GoodStart, Life
from ingest.timestamps import MINUTE, from_datetime
from store.baselines.profiles import Baselines
from store.database.tables import NEVER
from store.incidents import closed
from store.incidents.closed import Past
from store.worker import pods
from store.worker.rediagnosis import FingerprintMoves, move_namesakes
from store.worker.span import Span
from store.worker.summaries import load_summaries
from store.worker.workloads import WorkloadRow

# No rule looks further from a failure than this and the time that a stall takes.
_LOOK_AROUND = 50 * MINUTE
# Lines this late, as from a node whose clock is an hour behind, still find their period open.
_USUALLY_IN_BY = 75 * MINUTE


@dataclass
class Review:
    life: Life
    cases: list[Case]
    read: list[Piece]
    """The pieces that were worked out."""
    closed_before: int
    had_changed: bool
    read_late: list[tuple[Life, list[Piece]]]
    """The closed periods that a late line had worked out again."""
    moves: FingerprintMoves = field(default_factory=Counter)
    """The stored failures that turned out to have another fingerprint today."""

    @property
    def still_open(self) -> list[Piece]:
        return [piece for piece in self.read if not 0 < piece.course.first < self.closed_before]


class Reviewer:
    def __init__(
        self,
        connection: sa.Connection,
        row: WorkloadRow,
        classifier: Classifier,
        merged: Mapping[str, str],
        known: Set[str],
        now: int,
    ) -> None:
        """`merged` maps a fingerprint to the one whose incident it shares. `known` is those that have a row."""
        self._connection, self._row, self._classifier = connection, row, classifier
        self._workload, self._merged, self._known = row.key, merged, known
        self._clock = Clock(now, classifier.stalled_after)
        self._margin = _LOOK_AROUND + classifier.stalled_after
        self._baselines = Baselines(connection, row.key)
        self._read_late: list[tuple[Life, list[Piece]]] = []

    def review(self) -> Review:
        review = self._review(self._row.closed_before)
        new = {each.incident.fingerprint for each in review.cases if _may_have_a_namesake(each)} - self._known
        if not new or not self._known:
            return review
        catalog = self._classifier.catalog
        if moves := move_namesakes(self._connection, self._workload, new, self._known, catalog):
            self._merged = _after_moves(self._merged, moves, self._known)
            review = self._review(0)
            review.moves = moves
        return review

    def _review(self, closed_before: int) -> Review:
        connection, workload = self._connection, self._workload
        stored = closed.load_past(connection, workload)
        changed = pods.changed_span(connection, workload)
        past, since = stored if closed_before else {}, closed_before
        if changed and changed.first - self._margin < closed_before:
            past, since = self._take_late_lines(changed, past, closed_before)
        life, pieces = self._read(range(since, NEVER), past)
        cases = self._classifier.cases(courses_of(pieces, past), life, self._baselines.background)
        self._baselines.save()
        pods.note_failures(connection, workload, life, pieces)
        pods.note_live(connection, workload, life)

        until = max(since, self._closing_time(life))
        closing = [piece for piece in pieces if 0 < piece.course.first < until]
        if closing or since < closed_before or (stored and not closed_before):
            closed.replace_episodes(connection, workload, range(since, NEVER), closing)
        closed.save_past(connection, workload, stored, _with_recoveries(courses_of(closing, past), cases, until))
        return Review(life, cases, pieces, until, changed is not None, self._read_late)

    def _take_late_lines(self, changed: Span, past: Past, closed_before: int) -> tuple[Past, int]:
        """Works the periods around them out again. Gives the new past, and the time from which to read on."""
        start = max(0, changed.first - self._margin) // PERIOD * PERIOD
        stop = ((changed.last + self._margin) // PERIOD + 1) * PERIOD
        if stop < closed_before:
            life, pieces = self._read(range(start, stop), past)
            pods.note_failures(self._connection, self._workload, life, pieces)
            timed = [piece for piece in pieces if piece.course.first]
            closed.replace_episodes(self._connection, self._workload, range(start, stop), timed)
            summed = closed.sum_episodes(self._connection, self._workload, closed_before, past)
            if not any(_may_stand_otherwise(course.latest, start, stop) for course in summed.values()):
                self._read_late.append((life, timed))
                return summed, closed_before
        earlier = closed.sum_episodes(self._connection, self._workload, start, past)
        for course in earlier.values():
            if course.latest.recovered_at >= start:
                course.latest.recovered_at = 0  # It is found again.
        return earlier, start

    def _read(self, during: range, past: Past) -> tuple[Life, list[Piece]]:
        around = range(max(0, during.start - self._margin), min(NEVER, during.stop + self._margin))
        names = pods.pods_to_read(self._connection, self._workload, around)
        names |= {
            victim.pod for each in past.values() if not each.latest.recovered_at for victim in each.latest.victims
        }
        summaries = load_summaries(self._connection, self._workload, names, around, self._clock)
        life = Life(summaries, self._clock, GoodStart(self._row.good_start_at, self._row.good_start_took))
        self._baselines.note(life)
        if during.stop == NEVER:
            pods.forget_pods(self._connection, self._workload, names - {each.run.pod for each in life.summaries})
        return life, group(life, self._classifier.catalog, self._merged, past.keys(), during)

    def _closing_time(self, life: Life) -> int:
        """A stall is dated when it was due, so its period stays open while it may yet be found."""
        latest = min(life.latest, self._clock.now, *(wait.until for wait in life.waits))
        return (latest - self._margin - _USUALLY_IN_BY) // PERIOD * PERIOD


def _may_have_a_namesake(found: Case) -> bool:
    """Its failures may be stored under another fingerprint, from before their cause or their version existed."""
    return found.sample.cause != UNKNOWN or not found.incident.fingerprint.startswith("1:")


def _after_moves(merged: Mapping[str, str], moves: FingerprintMoves, known: Set[str]) -> dict[str, str]:
    """What someone merged stays merged under its new fingerprints."""
    new_of = {old: new for (old, new), _ in reversed(moves.most_common()) if new not in known}
    pairs = ((new_of.get(member, member), new_of.get(target, target)) for member, target in merged.items())
    return {member: target for member, target in pairs if member != target}


def _may_stand_otherwise(latest: EpisodeRecord, start: int, stop: int) -> bool:
    """Says whether lines between these times could change whether an incident's last closed episode has recovered."""
    return latest.end < stop and not 0 < latest.recovered_at < start


def _with_recoveries(past: Past, cases: list[Case], closed_before: int) -> Past:
    """Notes each recovery whose evidence is about to be closed too."""
    for found in cases:
        course, moment = past.get(found.incident.fingerprint), found.incident.recovered_at
        if course and moment and course.latest.end == found.course.latest.end and from_datetime(moment) < closed_before:
            latest = replace(course.latest, recovered_at=from_datetime(moment))
            past[found.incident.fingerprint] = replace(course, latest=latest)
    return past
