"""The worker: takes chunks from the queue, and brings the incidents up to date with them."""

import logging
from collections import Counter, defaultdict

import sqlalchemy as sa

from classifier.catalog import Catalog
from classifier.classifier import Classifier
from classifier.lines.sift import Sifted
from classifier.reading.ending import ending_of
from classifier.reading.summary import best_origins, better_origin
from ingest.chunk import Workload, workload_of
from store.database import locks
from store.database.connection import FAULTS, OUTAGES
from store.incidents.refresh import Moves, refresh
from store.logs.chunks import decode_origin
from store.worker import queue, volumes
from store.worker import runs as run_store
from store.worker.collectors import note_collectors
from store.worker.queue import Task
from store.worker.readings import Outcome
from store.worker.runs import Bookmark, Runs
from store.worker.set_aside import set_aside
from store.worker.windows import Windows

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, engine: sa.Engine, classifier: Classifier) -> None:
        self._engine = engine
        self._classifier = classifier
        self._windows = Windows(classifier.catalog)

    def step(self) -> list[Task]:
        """Does one batch in one transaction, and gives it."""
        try:
            with self._engine.begin() as connection:
                if tasks := queue.take_batch(connection):
                    self._work_or_set_aside(connection, tasks)
                    queue.finish(connection, tasks)
        except Exception:
            self._windows.forget()
            raise
        return tasks

    def drain(self) -> None:
        while self.step():
            pass

    def reclassify(self, workload: Workload) -> None:
        """Reads all that is stored of a workload again, in one transaction."""
        with self._engine.begin() as connection:
            locks.take(connection, locks.lane_of(workload.cluster, workload.namespace))
            runs = run_store.runs_of_workloads(connection, [workload])
            moves: Moves = Counter()
            for run_id in run_store.load_bookmarks(connection, runs):
                moves += _moves_in(workload, self._windows.read_whole(connection, run_id, runs))
            refresh(connection, [workload], self._classifier, moves)

    def _work_or_set_aside(self, connection: sa.Connection, tasks: list[Task]) -> None:
        """Halves a batch that fails until the chunk at fault is alone, so that the rest goes on."""
        try:
            with connection.begin_nested():
                self._work(connection, tasks)
        except Exception as error:
            if isinstance(error, OUTAGES) and not isinstance(error, FAULTS):
                raise
            if len(tasks) > 1:
                self._work_or_set_aside(connection, tasks[: len(tasks) // 2])
                self._work_or_set_aside(connection, tasks[len(tasks) // 2 :])
                return
            log.exception("A chunk could not be classified, and is set aside")
            set_aside(connection, tasks[0].run_id, error, tasks[0].place.id, tasks[0].lines)
            _count_arrivals(connection, tasks, run_store.load_runs(connection, [tasks[0].run_id]))

    def _work(self, connection: sa.Connection, tasks: list[Task]) -> None:
        by_run: defaultdict[int, list[Task]] = defaultdict(list)
        for task in sorted(tasks):
            by_run[task.run_id].append(task)
        runs = run_store.load_runs(connection, by_run)
        bookmarks = run_store.load_bookmarks(connection, by_run)
        first_seen = by_run.keys() - bookmarks.keys()
        stale, renamed = _correct_origins(connection, by_run, runs, first_seen)
        ended = {key: bookmark.ended for key, bookmark in bookmarks.items() if runs[key][0].pod}
        sifted = self._windows.sifted(connection, [(task.run_id, task.place) for task in tasks], runs)
        moves: Moves = Counter()
        for run_id, own in by_run.items():
            bookmark = bookmarks.setdefault(run_id, Bookmark())
            loud = {
                task.place: task.lines
                for task in own
                if task.place.id in sifted and _advance(bookmark, task, sifted[task.place.id], self._classifier.catalog)
            }
            outcome = self._windows.read_around(connection, run_id, loud, runs) if loud else Outcome()
            # A chunk that is stored but still queued may turn out not to be the next one.
            bookmark.open_ended |= outcome.open_ended or outcome.reached > bookmark.last
            if outcome.changed or run_id in first_seen:
                stale.add(workload_of(*runs[run_id]))
                moves += _moves_in(workload_of(*runs[run_id]), outcome)
        run_store.save_bookmarks(connection, bookmarks)
        # How a run ended matters only once something has followed it.
        stale |= {workload_of(*runs[run_id]) for run_id in run_store.outlived(connection, ended)}
        _count_arrivals(connection, tasks, runs)
        refresh(connection, stale, self._classifier, moves, renamed)


def _count_arrivals(connection: sa.Connection, tasks: list[Task], runs: Runs) -> None:
    volumes.count_arrivals(connection, tasks, runs)
    note_collectors(connection, tasks, runs)


def _advance(bookmark: Bookmark, task: Task, part: Sifted, catalog: Catalog) -> bool:
    """Moves a run's bookmark past a chunk, and says whether the chunk can change any failure."""
    chunk, in_order = part.chunk, task.place > bookmark.last
    matters = bool(part.hits) or not in_order or bookmark.open_ended
    if in_order:
        bookmark.last, bookmark.open_ended = task.place, False
    if (ending := ending_of(chunk, catalog)) and (
        not bookmark.ending or ending.position >= bookmark.ending.position or in_order
    ):
        bookmark.ending = ending
    if chunk.stamps and chunk.stamps[0]:
        bookmark.began = min(bookmark.began or chunk.stamps[0], chunk.stamps[0])
    bookmark.received = max(bookmark.received, task.received)
    return matters


def _correct_origins(
    connection: sa.Connection, by_run: dict[int, list[Task]], runs: Runs, first_seen: set[int]
) -> tuple[set[Workload], dict[Workload, Workload]]:
    """Updates `runs` with better facts. Gives the workloads that this touches, and which turned into which."""
    before = dict(runs)
    for run_id, tasks in by_run.items():
        run, origin = runs[run_id]
        for told in map(decode_origin, {task.origin for task in tasks}):
            # A run stays in its lane, even if a later batch would put it in another.
            if told != origin and workload_of(run, told).namespace == workload_of(run, origin).namespace:
                origin = better_origin(origin, told)
        runs[run_id] = run, origin
    news = [run for run_id, (run, origin) in runs.items() if run_id in first_seen or origin != before[run_id][1]]
    siblings = run_store.runs_of_pods(connection, news)
    before = siblings | before
    runs.update(siblings | runs)
    best = best_origins(runs.values())
    runs.update({run_id: (run, best[run]) for run_id, (run, _) in runs.items()})
    changed = {run_id: origin for run_id, (_, origin) in runs.items() if origin != before[run_id][1]}
    run_store.save_origins(connection, changed)
    pairs = {(workload_of(*before[run_id]), workload_of(*runs[run_id])) for run_id in changed}
    return {workload for pair in pairs for workload in pair}, {old: new for old, new in pairs if old != new}


def _moves_in(workload: Workload, outcome: Outcome) -> Moves:
    return Counter({((workload, old), (workload, new)): count for (old, new), count in outcome.moves.items()})
