"""Finds the servers that started again without having said why they ended."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from statistics import median

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.catalog.schema import REQUESTS, WAITING
from classifier.failures.depth import is_exception_or_cause
from classifier.lines.unwrap import strip_wrappers
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, Evidence, Position, Role
from classifier.starts.life import Life
from classifier.starts.start import Start
from classifier.starts.unlogged import Unlogged
from ingest.timestamps import MINUTE, SECOND

CAUSE = "process.silent-exit"
_GROUPED_BY = "the cause: each time, the server started again without having logged an error or a shutdown"
_MOST_COMPARED = 10


def silent_exits(life: Life, stuck: Collection[Start], catalog: Catalog) -> list[Unlogged]:
    """A start that was `stuck` to its end was put out of its misery, which is no failure of its own."""
    deaths = [death for start in life.starts if start not in stuck for death in _death_of(start, catalog)]
    timed = sorted((death for death in deaths if _uptime(death)), key=lambda death: death.time)
    times = [death.time for death in timed]
    for death in timed:
        near = timed[bisect_left(times, death.time - EPISODE_GAP) : bisect_right(times, death.time)]
        if _are_alike([_uptime(other) for other in near[-_MOST_COMPARED:]]):
            death.facts["same_uptime"] = "yes"
    return deaths


def _death_of(start: Start, catalog: Catalog) -> Iterator[Unlogged]:
    ending, restart = start.summary.ending, start.restart
    if not start.banner or start.first("stops"):
        return
    if restart and restart.last_step and not restart.after_failure:
        # The line before the banner, as there is none between the two.
        death = _death(start, restart.last_step, (*restart.position[:2], restart.position[2] - 1))
        death.noticed, death.excused = restart.received, _may_have_been_stopped(start, catalog)
        yield death
    elif start.next_run and ending and not _ends_with_its_error(start.summary, ending.line.time):
        last_line = replace(ending.line, text=strip_wrappers(0, ending.line.text, catalog).text)
        yield _death(start, last_line, ending.position)


def _death(start: Start, last_line: Evidence, position: Position) -> Unlogged:
    loading, loaded = (
        {mark.facts.get("model") for mark in start.marks if mark.kind == kind} for kind in ("loading", "loaded")
    )
    death = Unlogged(start, CAUSE, last_line.time, position, [last_line], {}, _GROUPED_BY, fatal=True)
    death.idle = start.was_ready and not _was_in_use(start, last_line.time)
    death.facts = {
        "last_step": last_line.text[:200],
        "loading": ", ".join(sorted(filter(None, loading - loaded))),
        "uptime": str(round(_uptime(death) / SECOND)) if _uptime(death) else "",
        "was_ready": "yes" if start.was_ready else "no",
    }
    return death


def _ends_with_its_error(summary: RunSummary, end: int) -> bool:
    for tally in summary.tallies.values():
        if tally.role is Role.FAILURE and tally.fatal and end - tally.last <= MINUTE:
            return True
        if tally.role is Role.FAILURE and is_exception_or_cause(tally.sample.depth) and end - tally.last <= 5 * SECOND:
            return True
    return False


def _may_have_been_stopped(start: Start, catalog: Catalog) -> bool:
    """Of a server that can stop in silence, a second start in one file tells nothing, unless a pod never came up."""
    stops_silently = any(runtime.stops_silently for runtime in catalog.runtimes if runtime.name == start.runtime)
    return stops_silently and (start.was_ready or not start.summary.run.pod)


def _was_in_use(start: Start, end: int) -> bool:
    in_use = (*REQUESTS, *WAITING, "working")
    return any(beat.kind in in_use and (not beat.last or end - beat.last <= MINUTE) for beat in start.beats)


def _uptime(death: Unlogged) -> int:
    began = death.start.began.time
    return max(0, death.time - began) if began else 0


def _are_alike(uptimes: list[int]) -> bool:
    usual = median(uptimes)
    return len(uptimes) > 1 and sum(abs(uptime - usual) <= 0.15 * usual for uptime in uptimes) >= 0.8 * len(uptimes)
