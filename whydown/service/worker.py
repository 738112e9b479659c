"""The worker: takes chunks from the queue, and brings the incidents up to date with them and with the time."""

import logging

import sqlalchemy as sa

from classifier.classifier import Classifier
from ingest.chunk import Workload, workload_of
from store.database import locks
from store.database.connection import FAULTS, OUTAGES
from store.incidents.refresh import refresh
from store.purging.traces import last_purge
from store.worker import queue, volumes
from store.worker.batch import read_batch
from store.worker.collectors import note_collectors
from store.worker.queue import Task
from store.worker.rereading import reread
from store.worker.runs import load_runs
from store.worker.set_aside import set_aside
from store.worker.windows import Windows
from store.worker.workloads import due_workloads

log = logging.getLogger(__name__)
_DUE_AT_ONCE = 50


class Worker:
    def __init__(self, engine: sa.Engine, classifier: Classifier) -> None:
        self._engine = engine
        self._classifier = classifier
        self._windows = Windows(classifier.catalog)
        self._last_purge = 0

    def step(self) -> list[Task]:
        """Does one batch in one transaction, and gives it."""
        try:
            with self._engine.begin() as connection:
                if tasks := queue.take_batch(connection):
                    self._forget_what_was_purged(connection)
                    queue.finish(connection, tasks)
                    self._work_or_set_aside(connection, tasks)
        except Exception:
            self._windows.forget()
            raise
        return tasks

    def review_due(self) -> bool:
        """Looks at the workloads that wait on the time, such as for a stall. Says whether more may be due."""
        with self._engine.begin() as connection:
            due = {
                each: locks.lane_of(each.cluster, each.namespace) for each in due_workloads(connection, _DUE_AT_ONCE)
            }
            if not due:
                return False
            lanes = locks.try_share(connection, due.values())
            held = locks.try_take(connection, (locks.of_workload(each) for each, lane in due.items() if lane in lanes))
            free = [each for each, lane in due.items() if lane in lanes and locks.of_workload(each) in held]
            refresh(connection, free, self._classifier)
        return len(due) == _DUE_AT_ONCE and bool(free)

    def drain(self) -> None:
        while self.step() or self.review_due():
            pass

    def reclassify(self, workload: Workload) -> None:
        """Reads all that is stored of a workload again, in one transaction."""
        with self._engine.begin() as connection:
            locks.take(connection, locks.lane_of(workload.cluster, workload.namespace))
            self._forget_what_was_purged(connection)
            moves = reread(connection, workload, self._windows, self._classifier.catalog)
            refresh(connection, [workload], self._classifier, moves)

    def _forget_what_was_purged(self, connection: sa.Connection) -> None:
        """Call it with a lane held or shared, which keeps a purge from changing chunks until the transaction ends."""
        if (last := last_purge(connection)) != self._last_purge:
            self._windows.forget()
            self._last_purge = last

    def _work_or_set_aside(self, connection: sa.Connection, tasks: list[Task]) -> None:
        """Halves a batch that fails until the chunk at fault is alone, so that the rest goes on."""
        try:
            with connection.begin_nested():
                news = read_batch(connection, tasks, self._windows, self._classifier.catalog)
                refresh(connection, news.stale, self._classifier, news.moves, news.renamed, news.lines)
        except Exception as error:
            if isinstance(error, OUTAGES) and not isinstance(error, FAULTS):
                raise
            runs = load_runs(connection, {task.run_id for task in tasks})
            # All at once, since the halves would take them out of order.
            locks.take(connection, *(locks.of_workload(workload_of(*run)) for run in runs.values()))
            if len(tasks) > 1:
                self._work_or_set_aside(connection, tasks[: len(tasks) // 2])
                self._work_or_set_aside(connection, tasks[len(tasks) // 2 :])
                return
            log.exception("A chunk could not be classified, and is set aside")
            set_aside(connection, tasks[0].run_id, error, tasks[0].place.id, tasks[0].lines)
            volumes.count_arrivals(connection, tasks, runs)
            note_collectors(connection, tasks, runs, {})
