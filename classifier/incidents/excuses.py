"""Tells the failures that call for nobody, where it takes the life of their run to see that."""

import re

from classifier.catalog import Catalog
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, Mark, Role, Tally
from classifier.starts import silent_exits
from classifier.starts.life import Life
from classifier.starts.start import Start
from ingest.timestamps import SECOND

_KILLED = re.compile(r"terminated: reason=Error exit_code=137\b")
_STOPPING = 5 * SECOND


def is_excused(summary: RunSummary, tally: Tally, life: Life, catalog: Catalog, *, fatal: bool) -> bool:
    if tally.first and life.pods.is_deleted(summary.run.pod, tally.first) and not tally.sample.from_kubernetes:
        return True  # Its pod had been told to go.
    if tally.sample.from_kubernetes:
        return _is_sidecar_of_finished_job(tally, life.pods.marks(summary.run.pod))
    if tally.role is Role.ECHO or not (start := _start_that_holds(tally, life.starts_by_run.get(summary.run, []))):
        return False
    return _ended_with_their_server(start, tally, catalog) if fatal else _got_past(start, tally)


def _ended_with_their_server(start: Start, tally: Tally, catalog: Catalog) -> bool:
    """Ctrl-C, or any signal to a process group, ends the workers a moment before the server says that it stops."""
    if tally.sample.cause != silent_exits.CAUSE or not tally.first or not start.was_ready:
        return False
    outlives_workers = any(runtime.outlives_workers for runtime in catalog.runtimes if runtime.name == start.runtime)
    stops = (mark.time for mark in start.marks if mark.kind == "stops")
    return outlives_workers and any(0 <= time - tally.first <= _STOPPING for time in stops)


def _is_sidecar_of_finished_job(tally: Tally, marks: list[Mark]) -> bool:
    """Once a Job's main container has completed, the others are killed."""
    if not _KILLED.search(tally.sample.text):
        return False
    completed = (mark.time for mark in marks if "completed" in mark.facts)
    return any(not time or not tally.first or 0 <= tally.first - time <= EPISODE_GAP for time in completed)


def _start_that_holds(tally: Tally, starts: list[Start]) -> Start | None:
    """What comes before a run's first banner, such as pip's output, is part of that start."""
    with_banner = [start for start in starts if start.banner]
    begun = [start for start in with_banner if start.began.position <= tally.sample.position]
    if begun:
        return begun[-1]
    return with_banner[0] if with_banner and not (starts[0] is not with_banner[0] and starts[0].was_ready) else None


def _got_past(start: Start, tally: Tally) -> bool:
    """Says whether the failures all came while it started, and it went on."""
    last = max(tally.last_position, tally.sample.position)
    if ready := start.ready:
        return ready[0].position > last and (not tally.sample.model or _is_of_model(ready, tally.sample.model))
    steps = [mark for mark in start.marks if mark.kind == "steps" and "waiting" not in mark.facts]
    return bool(steps) and steps[-1].position > last and not start.was_ready and not tally.sample.has_stack


def _is_of_model(ready: list[Mark], model: str) -> bool:
    return any(mark.facts.get("model") == model for mark in ready)
