"""Finds the failures that ended a process though their own lines do not say so."""

from bisect import bisect_left
from collections import defaultdict

from classifier.failures.depth import is_exception_or_cause, is_symptom
from classifier.incidents.entry import Entry
from classifier.records import Role
from classifier.starts.life import Life, Wait
from classifier.starts.stalls import last_progress
from classifier.starts.start import Start
from ingest.chunk import Run
from ingest.timestamps import SECOND

# A process may tidy up for this long after the error that ends it.
_LAST_MOMENTS = 5 * SECOND


def mark_last_words(entries: list[Entry], deaths: dict[str, list[int]], life: Life) -> None:
    """Takes when Kubernetes saw each pod's containers die."""
    by_run: defaultdict[Run, list[Entry]] = defaultdict(list)
    for entry in entries:
        is_logged = not entry.unlogged and not entry.summary.from_kubernetes
        if is_logged and entry.tally.role is Role.FAILURE and not entry.excused:
            by_run[entry.summary.run].append(entry)
    for run, own in by_run.items():
        start = life.starts_by_run[run][-1]
        for entry in own:
            entry.fatal = entry.fatal or int(_was_last_before_death(entry, start, deaths.get(run.pod, [])))
            entry.fatal = entry.fatal or int(run.pod in deaths and _ends_an_undated_log(entry, life))
        if last_words := _last_words_of_failed_start(start, own, life):
            last_words.fatal = 1


def _was_last_before_death(entry: Entry, start: Start, deaths: list[int]) -> bool:
    """An exception that is the last thing a container logged before it died is what ended it."""
    summary, tally = entry.summary, entry.tally
    end = summary.ending.line.time if summary.ending else 0
    if not tally.last or end - tally.last > 2 * SECOND or not summary.run.pod or is_symptom(tally.sample.depth):
        return False
    died = bisect_left(deaths, end - SECOND) < bisect_left(deaths, end + 10 * SECOND + 1)
    restarted = bool(start.next_run) and not start.first("stops")
    return died or (restarted and is_exception_or_cause(tally.sample.depth))


def _ends_an_undated_log(entry: Entry, life: Life) -> bool:
    """`kubectl logs` gives no times unless asked. A pod that died and is not ready again died of its last exception."""
    summary, sample = entry.summary, entry.tally.sample
    if not summary.run.pod or not summary.ending or summary.latest or life.pods.readiness(summary.run.pod) == "ready":
        return False
    last_line = summary.ending.line.text
    return is_exception_or_cause(sample.depth) and any(line.text in last_line for line in sample.evidence if line.text)


def _last_words_of_failed_start(start: Start, entries: list[Entry], life: Life) -> Entry | None:
    """A server that never became ready, and got no further after an error, was stopped by that error."""
    if not start.is_server or start.was_ready or not (progress := last_progress(start)):
        return None
    final = [
        entry
        for entry in entries
        if entry.last.position > start.began.position and entry.tally.last >= progress.time - _LAST_MOMENTS
    ]
    if not final or any(entry.fatal for entry in final) or not _is_over(start, progress.time, life):
        return None
    deepest = max(final, key=lambda entry: (entry.tally.sample.depth, entry.last.position))
    steps = [mark.position for mark in start.marks if mark.kind == "steps"]
    return None if steps and steps[-1] > deepest.last.position else deepest


def _is_over(start: Start, since: int, life: Life) -> bool:
    """A file ends where it ends. A log that is still arriving gets as long as a stall does."""
    summary = start.summary
    if life.pods.readiness(summary.run.pod) == "ready":
        return False
    if start.first("stops") or start.next_run or not (summary.began or summary.followed):
        return True
    due, watched = since + life.clock.stalled_after, max(summary.latest, summary.watched)
    if summary.followed and watched < due:
        life.waits.append(Wait(summary.run.pod, due, due - watched))
    return watched >= due
