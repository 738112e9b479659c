"""Keeps ids and triage with their failures, when a new catalog or a better workload name moves those."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from classifier.incidents.cases import Case
from ingest.chunk import Workload
from store.worker.runs import fingerprints_in

Key = tuple[Workload, str]
"""A workload and a fingerprint."""
Moves = Counter[tuple[Key, Key]]
"""How many failures went from one key to another."""
Stored = Mapping[Key, sa.RowMapping]


def moves_in(workload: Workload, moves: Counter[tuple[str, str]]) -> Moves:
    return Counter({((workload, old), (workload, new)): count for (old, new), count in moves.items()})


def moves_of_renames(stored: Stored, renamed: Mapping[Workload, Workload]) -> Moves:
    """Any of a renamed workload's failures may have moved. Those that stayed are seen once it is grouped."""
    return Counter({(key, (renamed[key[0]], key[1])): row["count"] for key, row in stored.items() if key[0] in renamed})


def departures(connection: sa.Connection, stored: Stored, moves: Moves) -> Moves:
    """Gives the moves that a merge should follow: to another workload, or of all of a fingerprint's failures."""
    workloads = {old[0] for old, _ in moves} & {key[0] for key, row in stored.items() if row["merged"]}
    left = {(workload, each) for workload in workloads for each in fingerprints_in(connection, workload)}
    return Counter(
        {
            (old, new): count
            for (old, new), count in moves.items()
            if old[0] in workloads and (old[0] != new[0] or (old not in left and new not in stored))
        }
    )


def merges(stored: Stored, moves: Moves) -> dict[Key, Key]:
    """Maps each key that someone merged to the one whose incident it shares, wherever the two have moved."""
    keys = {row["id"]: key for key, row in stored.items()}
    found = {}
    for key, row in stored.items():
        if row["merged"] and (target := keys.get(row["successor_id"])):
            found[key] = target
            moved, moved_target = destination(key, moves), destination(target, moves)
            # What already is an incident of its own there was never merged.
            if moved[0] == moved_target[0] and moved != moved_target and (moved == key or moved not in stored):
                found[moved] = moved_target
    return found


def destination(key: Key, moves: Moves) -> Key:
    return max((pair for pair in moves if pair[0] == key), key=moves.__getitem__, default=(key, key))[1]


def owners_of(stored: Stored, cases: Mapping[Key, Case], moves: Moves) -> dict[Key, sa.RowMapping]:
    """Gives each case's row. When an incident splits, its largest part keeps the id and the triage."""
    owners = {key: row for key, row in stored.items() if key in cases}
    followed: set[Key] = set()
    for (old, new), _ in moves.most_common():
        is_live = old in stored and stored[old]["status"] != "retracted" and old not in followed
        if not is_live or new not in cases or new in stored or new in owners:
            continue
        if old not in cases or (old[0] == new[0] and cases[new].incident.count > cases[old].incident.count):
            followed.add(old)
            owners.pop(old, None)
            owners[new] = stored[old]
    return owners


def inherited_correction(key: Key, stored: Stored, cases: Mapping[Key, Case], moves: Moves) -> str | None:
    """Gives the corrected cause of an incident whose failures have all joined this one."""
    emptied = [stored[old] for old, new in moves if new == key and old in stored and old not in cases]
    return next(
        (row["corrected_cause"] for row in emptied if row["status"] != "retracted" and row["corrected_cause"]), None
    )


def moved_merges(stored: Stored, ids: Mapping[Key, int], moves: Moves) -> dict[int, dict[str, Any]]:
    """Gives new values for the rows of merged incidents, by id, so that each follows its failures and its target."""
    keys = {row["id"]: key for key, row in stored.items()}
    merged, taken = merges(stored, moves), {*stored, *ids}
    values: dict[int, dict[str, Any]] = {}
    for key, row in stored.items():
        moved = destination(key, moves)
        if not row["merged"] or merged.get(moved) not in ids:
            continue
        has_left = moved[0] == key[0] or keys[row["successor_id"]] not in ids
        if has_left and (moved == key or moved not in taken):
            taken.add(moved)
            (cluster, namespace, workload), fingerprint = moved
            new = {"cluster": cluster, "namespace": namespace, "workload": workload, "fingerprint": fingerprint}
            new_values = {**new, "successor_id": ids[merged[moved]]}
            if any(row[name] != value for name, value in new_values.items()):
                values[row["id"]] = new_values
    return values
