"""Works out workloads' incidents from their summaries, and writes what differs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.classifier import Classifier
from classifier.incidents.group import Case
from classifier.reading.summary import RunSummary
from ingest.chunk import Workload
from ingest.timestamps import to_datetime
from store.database.tables import incidents
from store.incidents import lifecycle
from store.incidents.changes import Changes
from store.incidents.rows import row_of
from store.worker import volumes
from store.worker.runs import load_summaries
from store.worker.set_aside import set_aside
from store.worker.workloads import describe_workload, forget_workload, save_descriptions

log = logging.getLogger(__name__)
Key = tuple[Workload, str]
"""A workload and a fingerprint."""
Moves = Counter[tuple[Key, Key]]
_WORKLOADS_AT_ONCE = 25
_PLACE = sa.tuple_(incidents.c.cluster, incidents.c.namespace, incidents.c.workload)
_BY_WORKLOADS = incidents.select().where(_PLACE.in_(sa.bindparam("workloads")))
_BY_IDS = incidents.select().where(incidents.c.id == sa.any_(sa.bindparam("ids", type_=sa.ARRAY(sa.BigInteger))))


def refresh(
    connection: sa.Connection,
    workloads: Collection[Workload],
    classifier: Classifier,
    moves: Moves | None = None,
    renamed: Mapping[Workload, Workload] | None = None,
) -> None:
    """The caller holds the workloads' lanes. `moves` and `renamed` say where failures went, so that ids follow them."""
    stored: dict[Key, sa.RowMapping] = {}
    cases: dict[Key, Case] = {}
    descriptions = []
    for workload, rows, summaries in _load(connection, list(workloads)):
        try:
            found = classifier.group(summaries, _merges(rows), _corrections(rows))
        except Exception as error:
            log.exception("The failures of %s could not be grouped", "/".join(workload))
            set_aside(connection, summaries[0].run.key, error)
            continue
        stored |= {(workload, row["fingerprint"]): row for row in rows}
        cases |= {(workload, each.incident.fingerprint): each for each in found}
        if summaries:
            descriptions.append(describe_workload(workload, summaries, found))
        else:
            forget_workload(connection, workload)
            if renamed and workload in renamed:
                volumes.rename_workload(connection, workload, renamed[workload])
    save_descriptions(connection, descriptions)
    moves = Counter(moves or {})
    for (workload, fingerprint), row in stored.items():
        if renamed and workload in renamed and (workload, fingerprint) not in cases:
            moves[(workload, fingerprint), (renamed[workload], fingerprint)] += row["count"]
    _write(connection, classifier.catalog, stored, cases, moves)


def _write(
    connection: sa.Connection, catalog: Catalog, stored: dict[Key, sa.RowMapping], cases: dict[Key, Case], moves: Moves
) -> None:
    now = datetime.now(UTC)
    rows = {key: row_of(found, catalog, now) for key, found in cases.items()}
    owners = _follow_largest_parts(stored, cases, moves)
    changed = [key for key in cases if key not in owners or _differs(owners[key], rows[key])]
    kept = {row["id"] for row in owners.values()}
    emptied = {key: row for key, row in stored.items() if row["id"] not in kept and row["status"] != "retracted"}
    if not changed and not emptied:
        return
    changes = Changes(connection)
    ids = {key: row["id"] for key, row in owners.items()}
    # Triage needs no lane, so a status may have changed between the reading of its row and the lock.
    current = _current_rows(connection, [ids[key] for key in changed if key in owners])
    # An incident that takes another fingerprint must first free the one that it has.
    for key in sorted(changed, key=lambda key: (key not in owners, cases[key].sample.precedence)):
        if key in owners:
            seen = cases[key].seen
            if ids[key] in changes.updated:
                current |= _current_rows(connection, [ids[key]])
            lifecycle.advance(changes, current[ids[key]], rows[key], to_datetime(seen) if seen else None)
        else:
            ids[key] = lifecycle.open_new(changes, rows[key])
    absorbers = {
        (key[0], other.tally.fingerprint): key
        for key, found in cases.items()
        for entry in found.entries
        for other in entry.absorbed
    }
    for key, row in emptied.items():
        destinations = [new for (old, new), _ in moves.most_common() if old == key] + [absorbers.get(key, key)]
        lifecycle.retract(changes, row, next((ids[new] for new in destinations if new in ids), None))


def _follow_largest_parts(
    stored: dict[Key, sa.RowMapping], cases: dict[Key, Case], moves: Moves
) -> dict[Key, sa.RowMapping]:
    """Gives each group's row. When an incident splits, its largest part keeps the id and the triage."""
    owners = {key: row for key, row in stored.items() if key in cases}
    followed: set[Key] = set()
    for (old, new), count in moves.most_common():
        remaining = cases[old].incident.count if old in cases else 0
        is_live = old in stored and stored[old]["status"] != "retracted" and old not in followed
        if is_live and new in cases and new not in stored and new not in owners and count > remaining:
            followed.add(old)
            owners.pop(old, None)
            owners[new] = stored[old]
    return owners


def _differs(stored: sa.RowMapping, row: dict[str, Any]) -> bool:
    return stored["status"] == "retracted" or any(stored[name] != row[name] for name in ("body", "sources", "buckets"))


def _current_rows(connection: sa.Connection, ids: list[int]) -> dict[int, sa.RowMapping]:
    return {row["id"]: row for row in connection.execute(_BY_IDS, {"ids": ids}).mappings()} if ids else {}


def _load(
    connection: sa.Connection, workloads: list[Workload]
) -> Iterator[tuple[Workload, list[sa.RowMapping], list[RunSummary]]]:
    for start in range(0, len(workloads), _WORKLOADS_AT_ONCE):
        some = workloads[start : start + _WORKLOADS_AT_ONCE]
        rows: defaultdict[Workload, list[sa.RowMapping]] = defaultdict(list)
        for row in connection.execute(_BY_WORKLOADS, {"workloads": some}).mappings():
            rows[Workload(row["cluster"], row["namespace"], row["workload"])].append(row)
        for workload, summaries in load_summaries(connection, some).items():
            yield workload, rows[workload], summaries


def _merges(rows: list[sa.RowMapping]) -> dict[str, str]:
    fingerprints = {row["id"]: row["fingerprint"] for row in rows}
    return {
        row["fingerprint"]: fingerprints[row["successor_id"]]
        for row in rows
        if row["merged"] and row["successor_id"] in fingerprints
    }


def _corrections(rows: list[sa.RowMapping]) -> dict[str, str]:
    return {row["fingerprint"]: row["corrected_cause"] for row in rows if row["corrected_cause"]}
