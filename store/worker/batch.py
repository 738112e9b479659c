"""Reads one batch of the queue, stores what it holds, and says which workloads to work out again."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.catalog.schema import WAITING
from classifier.lines.sift import Sifted
from classifier.reading.ending import ending_of
from classifier.records import Beat
from classifier.starts.traffic import beats_in
from ingest.chunk import Workload, workload_of
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.timestamps import MINUTE
from store.baselines.openings import outdate_openings
from store.database import locks
from store.incidents.succession import Moves, moves_in
from store.worker import runs as run_store
from store.worker import volumes
from store.worker.collectors import note_collectors
from store.worker.origins import correct_origins
from store.worker.pods import PodKey, note_changes
from store.worker.queue import Task
from store.worker.readings import Read, store_readings
from store.worker.runs import Bookmark, Runs
from store.worker.span import Span
from store.worker.traffic import add_traffic
from store.worker.windows import Windows
from store.worker.workloads import WorkloadRow, load_workloads, look_soon

_MOST_AT_ONCE = 10


@dataclass
class News:
    stale: set[Workload] = field(default_factory=set)
    moves: Moves = field(default_factory=Counter)
    renamed: dict[Workload, Workload] = field(default_factory=dict)
    lines: Counter[Workload] = field(default_factory=Counter)
    changes: defaultdict[PodKey, Span] = field(default_factory=lambda: defaultdict(Span))

    def note(self, workload: Workload, pod: str, *times: int, urgent: bool = True) -> None:
        self.changes[workload, pod] = self.changes[workload, pod].including(*times)
        if urgent:
            self.stale.add(workload)


def read_batch(connection: sa.Connection, tasks: list[Task], windows: Windows, catalog: Catalog) -> News:
    by_run: defaultdict[int, list[Task]] = defaultdict(list)
    for task in sorted(tasks):
        by_run[task.run_id].append(task)
    runs = run_store.load_runs(connection, by_run)
    bookmarks = run_store.load_bookmarks(connection, by_run)
    first_seen = by_run.keys() - bookmarks.keys()
    corrected = correct_origins(connection, by_run, runs, first_seen)
    ended = {key: bookmark.ended for key, bookmark in bookmarks.items() if runs[key][0].pod}
    sifted = windows.sifted(connection, [(task.run_id, task.place) for task in tasks], runs)
    parts = {
        run_id: [(task, sifted[task.place.id]) for task in own if task.place.id in sifted]
        for run_id, own in by_run.items()
    }
    reads: dict[int, list[Read]] = {}
    for run_id, own_parts in parts.items():
        bookmark = bookmarks.setdefault(run_id, Bookmark())
        loud = {task.place: task.lines for task, part in own_parts if _advance(bookmark, task, part, catalog)}
        reads[run_id] = list(windows.read_around(connection, run_id, loud, runs))
    traffic = {run_id: [beat for _, part in own for beat in beats_in(part)] for run_id, own in parts.items()}

    # That was the costly part, which other workers do meanwhile for the workloads' other pods.
    locks.take(
        connection, *map(locks.of_workload, {*(workload_of(*run) for run in runs.values()), *corrected.values()})
    )
    rows = load_workloads(connection, {workload_of(*runs[run_id]) for run_id in by_run})
    news = News()
    with_traffic: set[Workload] = set()
    for run_id, own in by_run.items():
        workload, pod = workload_of(*runs[run_id]), runs[run_id][0].pod
        bookmark, row = bookmarks[run_id], rows[workload]
        outcome = store_readings(connection, run_id, reads[run_id])
        # A chunk that is stored but still queued may turn out not to be the next one.
        bookmark.open_ended |= outcome.open_ended or outcome.reached > bookmark.last
        bookmark.reaches = outcome.span.last
        news.lines[workload] += sum(task.lines for task in own)
        news.moves += moves_in(workload, outcome.moves)
        if outcome.changed:
            news.note(workload, pod, *outcome.span)
        if run_id in first_seen or row.awaits_lines or row.ungrouped:
            news.note(workload, pod, bookmark.ended)
        if beats := traffic[run_id]:
            urgent = not row.due_at or any(beat.kind == "stuck" for beat in beats)
            news.note(workload, pod, *(time for beat in beats for time in (beat.first, beat.last)), urgent=urgent)
            if row.awaits_traffic or any(_is_overdue(beat, bookmark, row) for beat in beats):
                with_traffic.add(workload)
    run_store.save_bookmarks(connection, bookmarks)
    add_traffic(connection, traffic, max(task.received for task in tasks))

    # How a run ended matters once something has followed it.
    for run_id in run_store.outlived(connection, ended):
        news.note(workload_of(*runs[run_id]), runs[run_id][0].pod, ended[run_id], bookmarks[run_id].ended)
    new_logs = [run_id for run_id in first_seen if not runs[run_id][0].instance.startswith(KUBERNETES_PREFIX)]
    for run_id, time in run_store.predecessors_ends(connection, new_logs).items() if new_logs else ():
        news.note(workload_of(*runs[run_id]), runs[run_id][0].pod, time)
    earliest = {run_id: min(task.place.order_time for task in own) for run_id, own in by_run.items()}
    with_openings = {workload_of(*runs[run_id]) for run_id in outdate_openings(connection, earliest)}
    _note_corrections(connection, news, corrected, runs)
    note_changes(connection, news.changes)
    # Healthy lines never stop, and change only counts and comparisons. So those of many workloads wait their turn.
    can_wait = (with_traffic | with_openings) - news.stale
    if len(can_wait) <= _MOST_AT_ONCE:
        news.stale |= can_wait
    else:
        look_soon(connection, can_wait)
    volumes.count_arrivals(connection, tasks, runs)
    note_collectors(connection, tasks, runs, {run_id: bookmark.ended for run_id, bookmark in bookmarks.items()})
    return news


def _advance(bookmark: Bookmark, task: Task, part: Sifted, catalog: Catalog) -> bool:
    """Moves a run's bookmark past a chunk, and says whether the chunk can change any failure."""
    chunk, in_order = part.chunk, task.place > bookmark.last
    matters = bool(part.hits) or not in_order or bookmark.open_ended
    if in_order:
        bookmark.last, bookmark.open_ended = task.place, False
    if ending := ending_of(chunk, catalog):
        bookmark.ending = ending.following(bookmark.ending) if in_order else ending.plus(bookmark.ending)
    if chunk.stamps and chunk.stamps[0]:
        bookmark.began = min(bookmark.began or chunk.stamps[0], chunk.stamps[0])
    bookmark.received = max(bookmark.received, task.received)
    return matters


def _is_overdue(beat: Beat, bookmark: Bookmark, row: WorkloadRow) -> bool:
    """The timer looks through fresh traffic in good time. A backlog may hold a hang, or an earlier recovery."""
    return beat.first < bookmark.received - MINUTE and (beat.kind in WAITING or row.has_incidents)


def _note_corrections(connection: sa.Connection, news: News, corrected: dict[int, Workload], runs: Runs) -> None:
    for run_id, bookmark in run_store.load_bookmarks(connection, corrected).items() if corrected else ():
        old, new = corrected[run_id], workload_of(*runs[run_id])
        for workload in (old, new):
            # A run with no stamps may have begun at any time.
            news.note(workload, runs[run_id][0].pod, bookmark.began or 1, bookmark.ended)
        if old != new:
            news.renamed[old] = new
