"""Reads all that is stored of a workload again, as after a change to the catalog."""

from collections import Counter

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.starts.traffic import Traffic, add_beats, beats_in
from ingest.chunk import Workload
from store.incidents.succession import Moves, moves_in
from store.worker.pods import note_changes
from store.worker.rediagnosis import rediagnose_dropped
from store.worker.runs import load_bookmarks, runs_of_workloads
from store.worker.span import Span
from store.worker.traffic import replace_traffic
from store.worker.windows import Windows
from store.worker.workloads import reopen


def reread(connection: sa.Connection, workload: Workload, windows: Windows, catalog: Catalog) -> Moves:
    runs = runs_of_workloads(connection, [workload])
    moves: Counter[tuple[str, str]] = Counter()
    for run_id, bookmark in load_bookmarks(connection, runs).items():
        moves += windows.read_whole(connection, run_id, runs).moves
        moves += rediagnose_dropped(connection, run_id, catalog)
        traffic: Traffic = {}
        for part in windows.already_taken(connection, run_id, runs):
            add_beats(traffic, beats_in(part))
        replace_traffic(connection, run_id, traffic.values(), bookmark.received)
    note_changes(connection, {(workload, run.pod): Span() for run, _ in runs.values()})
    reopen(connection, workload)
    return moves_in(workload, moves)
