"""Turns the lines that say how a process is doing into marks, which are stored."""

from bisect import bisect_right

from classifier.catalog import Catalog
from classifier.catalog.schema import Step
from classifier.failures.depth import is_exception_or_cause
from classifier.failures.diagnose import Landmark, Standing
from classifier.failures.evidence import evidence_of
from classifier.failures.join import Failure
from classifier.failures.relations import is_client
from classifier.lines.unwrap import Unwrapped
from classifier.reading.reach import QUIET, REACH
from classifier.records import Evidence, Mark
from ingest.timestamps import SECOND

_STORED_KINDS = ("starts", "steps", "ready", "stops", "loading", "loaded", "scheduled", "status")


def marks_in(
    wanted: range, landmarks: list[Landmark], failures: list[Failure], source: Unwrapped, catalog: Catalog
) -> list[tuple[int, Mark]]:
    """Gives the marks of the `wanted` lines, each after its line's index."""
    stored = [each for each in landmarks if each.kind in _STORED_KINDS and each.line.index in wanted]
    ends = sorted(failure.head.last for failure in failures if _ends_a_life(failure)) if stored else []
    return [(landmark.line.index, _mark(landmark, ends, source, catalog)) for landmark in stored]


def _ends_a_life(failure: Failure) -> bool:
    head = failure.head
    telling = is_exception_or_cause(head.depth) and not head.attempt and not is_client(head)
    return failure.standing is Standing.FAILURE and (failure.fatal or telling)


def _mark(landmark: Landmark, failure_ends: list[int], source: Unwrapped, catalog: Catalog) -> Mark:
    assert landmark.hit
    index = landmark.line.index
    mark = Mark(landmark.kind, source.window.position(index), source.time(index), landmark.hit.rule.runtime)
    mark.facts, mark.received = landmark.hit.groups, source.received(index)
    if isinstance(step := landmark.hit.rule.pattern, Step):
        mark.facts = mark.facts | {"step": step.name} | ({"waiting": "yes"} if step.waiting else {})
        mark.last_step = evidence_of(landmark.line, mark.time, source)
    elif landmark.kind == "ready" and landmark.line.model:
        mark.facts = {"model": landmark.line.model} | mark.facts
    elif landmark.kind == "stops":
        mark.last_step = _last_progress(index, source, catalog)
    elif landmark.kind == "starts":
        below = range(index, index + QUIET)
        mark.time = next(filter(None, map(source.own_time, below)), 0)
        mark.banner = f"{landmark.hit.rule.pattern.match} {landmark.line.scope}"
        mark.last_step = _last_step(index, mark.time, source)
        before = bisect_right(failure_ends, index)
        mark.after_failure = before > 0 and index - failure_ends[before - 1] <= REACH
    return mark


def _last_step(start: int, start_time: int, source: Unwrapped) -> Evidence | None:
    lines = [source.stripped(index) for index in range(start - 1, max(-1, start - QUIET), -1)]
    logged = [line for line in lines if line.begins] or [line for line in lines if any(map(str.isalpha, line.text))]
    # A server may log a few lines of its new life before its banner.
    earlier = [line for line in logged[:10] if start_time - source.time(line.index) > 2 * SECOND]
    line = next(iter(earlier or logged), None)
    return evidence_of(line, source.time(line.index), source) if line else None


def _last_progress(stop: int, source: Unwrapped, catalog: Catalog) -> Evidence | None:
    for index in range(stop - 1, max(-1, stop - QUIET), -1):
        if (text := source.window.line(index)).strip() and not catalog.chatter.search(text):
            return evidence_of(source.stripped(index), source.time(index), source)
    return None
