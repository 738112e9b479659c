"""Lets a new cause or fingerprint version regroup stored failures by their samples, without their lines."""

from collections import Counter
from collections.abc import Collection

import msgspec
import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.reading.rediagnose import rediagnosed
from ingest.chunk import Workload
from store.database.connection import cursor_of
from store.worker.readings import recount_tally
from store.worker.runs import TALLY, runs_of_workloads

FingerprintMoves = Counter[tuple[str, str]]
_PACK = "(run_id, chunk_id, fingerprint, role, bucket) = (%s, %s, %s, %s, %s)"
_LATEST_TALLIES = """
SELECT DISTINCT ON (fingerprint) fingerprint, tally FROM tallies
WHERE run_id = ANY(%b::int8[]) AND fingerprint = ANY(%s) ORDER BY fingerprint, bucket DESC, role, run_id
"""


def rediagnose_dropped(connection: sa.Connection, run_id: int, catalog: Catalog) -> FingerprintMoves:
    """Tries the catalog on the failures whose lines retention has dropped."""
    query = "SELECT run_id, chunk_id, tally FROM packs WHERE run_id = %s AND chunk_id = 0"
    return _move(connection, cursor_of(connection).execute(query, [run_id]).fetchall(), catalog)


def move_namesakes(
    connection: sa.Connection, workload: Workload, new: Collection[str], old: Collection[str], catalog: Catalog
) -> FingerprintMoves:
    """If the failures of an `old` fingerprint would get one of the `new` ones today, moves them to it."""
    cursor, runs = cursor_of(connection), list(runs_of_workloads(connection, [workload]))
    named = [
        fingerprint
        for fingerprint, encoded in cursor.execute(_LATEST_TALLIES, [runs, list(old)]).fetchall()
        if (tally := rediagnosed(TALLY.decode(encoded), catalog)) and tally.fingerprint in new
    ]
    if not named:
        return Counter()
    query = "SELECT run_id, chunk_id, tally FROM packs WHERE run_id = ANY(%b::int8[]) AND fingerprint = ANY(%s)"
    return _move(connection, cursor.execute(query, [runs, named]).fetchall(), catalog)


def _move(connection: sa.Connection, packs: list[tuple[int, int, bytes]], catalog: Catalog) -> FingerprintMoves:
    cursor = cursor_of(connection)
    moves: FingerprintMoves = Counter()
    stale = set()
    for run_id, chunk_id, encoded in packs:
        old = TALLY.decode(encoded)
        if not (new := rediagnosed(old, catalog)):
            continue
        old_key, new_key = ((tally.fingerprint, int(tally.role), tally.bucket) for tally in (old, new))
        for (other,) in cursor.execute(
            f"DELETE FROM packs WHERE {_PACK} RETURNING tally", [run_id, chunk_id, *new_key]
        ):
            new = new.plus(TALLY.decode(other))
        cursor.execute(
            f"UPDATE packs SET (fingerprint, first, last, tally) = (%s, %s, %s, %b) WHERE {_PACK}",
            [new.fingerprint, new.first, new.last, msgspec.msgpack.encode(new), run_id, chunk_id, *old_key],
        )
        stale |= {(run_id, old_key), (run_id, new_key)}
        moves[old.fingerprint, new.fingerprint] += old.count
    for run_id, key in stale:
        recount_tally(connection, run_id, key)
    return moves
