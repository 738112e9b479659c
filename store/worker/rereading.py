"""Reads all that is stored of a workload again, as after a change to the catalog."""

from collections import Counter

import msgspec
import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.reading.rediagnose import rediagnosed
from classifier.starts.traffic import Traffic, add_beats, beats_in
from ingest.chunk import Workload
from store.database.connection import cursor_of
from store.incidents.succession import Moves
from store.worker.batch import moves_in
from store.worker.pods import note_changes
from store.worker.readings import recount_tally
from store.worker.runs import TALLY, load_bookmarks, runs_of_workloads
from store.worker.span import Span
from store.worker.traffic import replace_traffic
from store.worker.windows import Windows
from store.worker.workloads import reopen


def reread(connection: sa.Connection, workload: Workload, windows: Windows, catalog: Catalog) -> Moves:
    runs = runs_of_workloads(connection, [workload])
    moves: Counter[tuple[str, str]] = Counter()
    for run_id, bookmark in load_bookmarks(connection, runs).items():
        moves += windows.read_whole(connection, run_id, runs).moves
        moves += _rediagnose_dropped(connection, run_id, catalog)
        traffic: Traffic = {}
        for part in windows.already_taken(connection, run_id, runs):
            add_beats(traffic, beats_in(part))
        replace_traffic(connection, run_id, traffic.values(), bookmark.received)
    note_changes(connection, {(workload, run.pod): Span() for run, _ in runs.values()})
    reopen(connection, workload)
    return moves_in(workload, moves)


def _rediagnose_dropped(connection: sa.Connection, run_id: int, catalog: Catalog) -> Counter[tuple[str, str]]:
    """Where retention has dropped the lines, a new cause is tried on the sample that is left of them."""
    cursor = cursor_of(connection)
    moves: Counter[tuple[str, str]] = Counter()
    where = "WHERE (run_id, chunk_id, fingerprint, role, bucket) = (%s, 0, %s, %s, %s)"
    for (encoded,) in cursor.execute("SELECT tally FROM packs WHERE run_id = %s AND chunk_id = 0", [run_id]).fetchall():
        old = TALLY.decode(encoded)
        if not (new := rediagnosed(old, catalog)):
            continue
        old_key, new_key = ((tally.fingerprint, int(tally.role), tally.bucket) for tally in (old, new))
        for (other,) in cursor.execute(f"DELETE FROM packs {where} RETURNING tally", [run_id, *new_key]).fetchall():
            new = new.plus(TALLY.decode(other))
        cursor.execute(
            f"UPDATE packs SET (fingerprint, first, last, tally) = (%s, %s, %s, %b) {where}",
            [new.fingerprint, new.first, new.last, msgspec.msgpack.encode(new), run_id, *old_key],
        )
        for key in (old_key, new_key):
            recount_tally(connection, run_id, key)
        moves[old.fingerprint, new.fingerprint] += old.count
    return moves
