"""Corrects what is known of runs, such as their workload's name, when better facts arrive."""

import sqlalchemy as sa

from classifier.reading.summary import best_origins, better_origin
from ingest.chunk import Workload, workload_of
from store.logs.chunks import decode_origin
from store.worker import runs as run_store
from store.worker.queue import Task
from store.worker.runs import Runs


def correct_origins(
    connection: sa.Connection, by_run: dict[int, list[Task]], runs: Runs, first_seen: set[int]
) -> dict[int, Workload]:
    """Updates `runs` with better facts. Gives each run that changed, with the workload that it had."""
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
    return {run_id: workload_of(*before[run_id]) for run_id in changed}
