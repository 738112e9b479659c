"""Brings workloads' incidents up to date, and writes what differs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from classifier.classifier import Classifier
from ingest.chunk import Workload
from ingest.timestamps import SECOND, to_datetime
from store.database.connection import FAULTS, OUTAGES, now_of
from store.database.tables import incidents
from store.incidents import lifecycle, succession
from store.incidents.changes import Changes
from store.incidents.review import Review, Reviewer
from store.incidents.rows import half_hours_of, last_failure, row_of
from store.incidents.schedule import schedule
from store.incidents.succession import Key, Moves, Stored
from store.outages import joining
from store.reports.episode_log import log_episodes
from store.teaching.corrections import Carried
from store.worker import set_aside, volumes
from store.worker.workloads import WorkloadRow, describe, forget_workload, load_workloads, save_workloads

log = logging.getLogger(__name__)
_RETRY_AFTER = 30 * SECOND
_WORKLOADS_AT_ONCE = 25
_PLACE = sa.tuple_(incidents.c.cluster, incidents.c.namespace, incidents.c.workload)
# The half hours change only with the count, and are a long incident's largest column.
_ROWS = sa.select(*(column for column in incidents.c if column.name not in ("buckets", "search")))
_BY_WORKLOADS = _ROWS.where(_PLACE.in_(sa.bindparam("workloads")))
_BY_IDS = _ROWS.where(incidents.c.id == sa.any_(sa.bindparam("ids", type_=sa.ARRAY(sa.BigInteger))))


def refresh(
    connection: sa.Connection,
    workloads: Collection[Workload],
    classifier: Classifier,
    moves: Moves | None = None,
    renamed: Mapping[Workload, Workload] | None = None,
    lines: Mapping[Workload, int] | None = None,
) -> None:
    """The caller holds the workloads, or their lanes.

    `moves` and `renamed` say where failures went, so that ids follow them. `lines` is how many each has gained.
    """
    if not workloads:
        return
    now, renamed = now_of(connection), renamed or {}
    stored = _load(connection, list(workloads))
    moves = (moves or Counter()) + succession.moves_of_renames(stored, renamed)
    departures = succession.departures(connection, stored, moves)
    merged = succession.merges(stored, departures)
    known: defaultdict[Workload, set[str]] = defaultdict(set)
    for workload, fingerprint in stored:
        known[workload].add(fingerprint)
    reviews: dict[Workload, Review] = {}
    rows = load_workloads(connection, workloads)
    for workload, row in list(rows.items()):
        own = {key[1]: target[1] for key, target in merged.items() if key[0] == workload}
        reviewer = Reviewer(connection, row, classifier, own, known[workload], now)
        if not (review := _review_or_set_aside(connection, reviewer, row, (lines or {}).get(workload, 0))):
            row.due_at = to_datetime(now + _RETRY_AFTER)
            continue
        reviews[workload] = review
        if review.moves:
            moves += succession.moves_in(workload, review.moves)
            departures = succession.departures(connection, stored, moves)
        if review.life.summaries:
            describe(row, review.life, review.cases)
            schedule(row, review)
        else:
            del rows[workload]
            forget_workload(connection, workload)
            if workload in renamed:
                volumes.rename_workload(connection, workload, renamed[workload])
    save_workloads(connection, list(rows.values()))
    stored = {key: row for key, row in stored.items() if key[0] in reviews}
    ids = _write(connection, classifier, stored, reviews, moves, now)
    for incident_id, values in succession.moved_merges(stored, ids, departures).items() if departures else ():
        Changes(connection).update(incident_id, **values)


def _review_or_set_aside(connection: sa.Connection, reviewer: Reviewer, row: WorkloadRow, lines: int) -> Review | None:
    """If grouping raises, the pods stay marked as changed, so that nothing is lost when it is tried again."""
    workload = row.key
    try:
        with connection.begin_nested():
            review = reviewer.review()
    except Exception as error:
        if isinstance(error, OUTAGES) and not isinstance(error, FAULTS):
            raise
        if not row.ungrouped:
            log.exception("The failures of %s could not be grouped, which will be tried again", "/".join(workload))
        set_aside.note_ungrouped(connection, workload, error, lines)
        row.ungrouped = True
        return None
    if row.ungrouped:
        set_aside.clear_ungrouped(connection, workload)
        row.ungrouped = False
    return review


def _write(
    connection: sa.Connection,
    classifier: Classifier,
    stored: Stored,
    reviews: Mapping[Workload, Review],
    moves: Moves,
    now: int,
) -> dict[Key, int]:
    """Gives the id of each incident that there now is."""
    cases = {(place, each.incident.fingerprint): each for place, review in reviews.items() for each in review.cases}
    owners = succession.owners_of(stored, cases, moves)
    rows, carried = {}, Carried(connection, cases)
    for key, found in cases.items():
        corrected = owners[key]["corrected_cause"] if key in owners else None
        if corrected := corrected or succession.inherited_correction(key, stored, cases, moves):
            classifier.correct(found, corrected)
        else:
            carried.apply(key, found, classifier)
        rows[key] = row_of(found, reviews[key[0]].still_open, classifier.catalog, now) | {"corrected_cause": corrected}
    changed = [key for key in cases if key not in owners or _differs(owners[key], rows[key])]
    kept = {row["id"] for row in owners.values()}
    emptied = {key: row for key, row in stored.items() if row["id"] not in kept and row["status"] != "retracted"}
    ids = {key: row["id"] for key, row in owners.items()}
    # A late line may show how an earlier episode ended, and leave the incident as it is.
    unchanged = [
        key for key in cases.keys() - changed if reviews[key[0]].had_changed and cases[key].course.episodes[1:]
    ]
    log_episodes(connection, [(ids[key], cases[key], reviews[key[0]]) for key in unchanged], classifier.catalog)
    if not changed and not emptied:
        return ids
    changes = Changes(connection)
    # Triage needs no lane, so a status may have changed between the reading of its row and the lock.
    current = _current_rows(connection, [ids[key] for key in changed if key in owners])
    # An incident that takes another fingerprint must first free the one that it has.
    for key in sorted(changed, key=lambda key: (key not in owners, cases[key].sample.precedence)):
        rows[key]["buckets"] = half_hours_of(cases[key])
        last = last_failure(key[1], reviews[key[0]])
        if key in owners:
            if ids[key] in changes.updated:
                current |= _current_rows(connection, [ids[key]])
            lifecycle.advance(changes, current[ids[key]], rows[key], last)
        else:
            ids[key] = lifecycle.open_new(changes, rows[key], last)
        carried.record(changes, key, ids[key], owners.get(key), rows[key])
    absorbers = _absorbers(reviews)
    for key, row in emptied.items():
        destinations = [new for (old, new), _ in moves.most_common() if old == key] + [absorbers.get(key, key)]
        lifecycle.retract(changes, row, next((ids[new] for new in destinations if new in ids), None))
    retied = [ids[key] for key in changed if joining.has_new_ties(owners.get(key), rows[key])]
    joining.rejoin(changes, [*retied, *(row["id"] for row in emptied.values())])
    log_episodes(connection, [(ids[key], cases[key], reviews[key[0]]) for key in changed], classifier.catalog)
    return ids


def _absorbers(reviews: Mapping[Workload, Review]) -> dict[Key, Key]:
    """Maps what turned out to be a symptom, or a cut traceback, to the incident that explains it."""
    return {
        (workload, other.tally.fingerprint): (workload, piece.fingerprint)
        for workload, review in reviews.items()
        for piece in review.read
        for entry in piece.entries
        for other in (*entry.absorbed, *([entry] if entry.counted_under else ()))
    }


def _differs(stored: sa.RowMapping, row: dict[str, Any]) -> bool:
    return stored["status"] == "retracted" or any(stored[name] != row[name] for name in ("body", "sources"))


def _current_rows(connection: sa.Connection, ids: list[int]) -> dict[int, sa.RowMapping]:
    return {row["id"]: row for row in connection.execute(_BY_IDS, {"ids": ids}).mappings()} if ids else {}


def _load(connection: sa.Connection, workloads: list[Workload]) -> Stored:
    stored = {}
    for start in range(0, len(workloads), _WORKLOADS_AT_ONCE):
        some = workloads[start : start + _WORKLOADS_AT_ONCE]
        for row in connection.execute(_BY_WORKLOADS, {"workloads": some}).mappings():
            stored[Workload(row["cluster"], row["namespace"], row["workload"]), row["fingerprint"]] = row
    return stored
