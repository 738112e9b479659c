"""Finds the starts that get no further, and the servers that hold requests and make nothing of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.catalog.schema import REQUESTS, WAITING
from classifier.incidents.wording import duration
from classifier.lines.unwrap import strip_wrappers
from classifier.records import Beat, Evidence, Mark, Moment, Role, Tally
from classifier.starts.life import LONGEST_BACK_OFF, Life, Wait
from classifier.starts.start import Start
from classifier.starts.unlogged import Unlogged
from ingest.timestamps import DAY, MINUTE, SECOND

STALLED, HUNG = "server.start-stalled", "server.hung"
ONGOING = 2**62
# An engine that reports no tokens while requests keep coming need not be given long.
_STUCK_FOR = MINUTE
_JUST_BEFORE = 5 * SECOND


def stalls(life: Life, deaths: dict[str, list[int]], catalog: Catalog) -> Iterator[Unlogged]:
    """Takes when Kubernetes saw each pod's containers die. Notes in `life.waits` what may yet become a stall."""
    for start in life.starts:
        found = _hangs(start, life, catalog) if start.was_ready else _stalled_start(start, life, catalog)
        for stall in found:
            if _ran_its_time(stall, life, deaths.get(start.summary.run.pod, [])):
                yield stall


def last_progress(start: Start) -> Evidence | None:
    """Gives the last line that showed a start getting on. Its time is 0 if no line has one."""
    ending, stop = start.summary.ending, start.first("stops")
    last = stop.last_step if stop else start.restart.last_step if start.restart else ending and ending.progress
    steps = [mark.last_step for mark in start.marks if mark.kind == "steps" and "waiting" not in mark.facts]
    lines = [line for line in (last, *steps[-1:]) if line]
    if not lines:
        return None
    time = max(start.began.time, *(line.time for line in lines))
    if last and not last.time and ending and ending.progress_position == ending.position:
        time = ending.latest
    return replace(lines[0], time=time)


def _stalled_start(start: Start, life: Life, catalog: Catalog) -> Iterator[Unlogged]:
    steps = [mark for mark in start.marks if mark.kind == "steps"]
    waiting = [mark for mark in steps if "waiting" in mark.facts]
    if start.restart or not (start.is_server or waiting):
        return
    # An excerpt may hold nothing but the line that is repeated.
    progress = last_progress(start) or (waiting[0].last_step if waiting else None)
    since = progress and (progress.time or start.summary.silent_since)
    if not progress or not since or since - (start.began.time or since) > DAY:
        return
    due = since + life.clock.stalled_after
    if life.pods.readiness(start.summary.run.pod, due) == "ready":
        return
    waiting = [mark for mark in waiting if mark.time >= progress.time]
    evidence = [_bare(progress, catalog), *filter(None, (mark.last_step for mark in waiting[:1]))]
    facts = {"last_step": evidence[0].text[:200], "usual": _usual_start(start, life)}
    facts |= _step_facts([mark for mark in steps if "waiting" not in mark.facts], waiting)
    grouped_by = "the cause: each time, a start got no further"
    position = start.summary.ending.progress_position if start.summary.ending else start.began.position
    evidence = evidence[:1] if evidence[-1].text == evidence[0].text else evidence
    yield Unlogged(start, STALLED, due, position, evidence, facts, grouped_by, covers=(since, ONGOING))


def _step_facts(steps: list[Mark], waiting: list[Mark]) -> dict[str, str]:
    last = next(iter(waiting[-1:] or steps[-1:]), None)
    return {name: last.facts.get(name, "") for name in ("step", "done", "total")} if last else {}


def _usual_start(start: Start, life: Life) -> str:
    """Says how long the last start that became ready took."""
    took = life.good_start_before(start.began.time).took
    return duration(timedelta(microseconds=took)) if took else ""


@dataclass
class _Holding:
    """Requests have been in hand, with nothing made of them, since the first of these beats."""

    since: int
    last: Beat
    due: int
    stuck: bool = False


def _hangs(start: Start, life: Life, catalog: Catalog) -> Iterator[Unlogged]:
    if not any(beat.kind in WAITING for beat in start.beats):
        return
    patience = life.clock.stalled_after
    holding: _Holding | None = None
    for time, beat in _in_order(_dated(start)):
        if beat.kind in ("working", "idle"):
            if holding and time >= holding.due:
                yield _hang(start, holding, time, catalog)
            holding = None
            continue
        # One line of zeros may be stale. A second, or a request that follows it, shows that it is not.
        if holding and holding.stuck and beat.kind in ("stuck", *REQUESTS):
            holding.due = min(holding.due, time + _STUCK_FOR)
        if beat.kind in WAITING:
            holding = holding or _Holding(time, beat, time + patience)
            holding.stuck |= beat.kind == "stuck"
            if time <= holding.due:
                holding.last = beat
    if holding and not _has_finished_batch(start, holding):
        yield _hang(start, holding, ONGOING, catalog)


def _has_finished_batch(start: Start, holding: _Holding) -> bool:
    """A batch job's engine falls silent with no line of zeros, and its log ends with other things than probes."""
    if holding.stuck or start.ready or any(beat.kind in REQUESTS for beat in start.beats):
        return False
    ending = start.summary.ending
    return ending is not None and ending.position == ending.progress_position > holding.last.position


def _dated(start: Start) -> list[Beat]:
    """Of statistics with no times, all that is known is that they came before the log fell silent."""
    if any(beat.last for beat in start.beats if beat.kind in WAITING):
        return start.beats
    since = start.summary.silent_since
    return [replace(beat, first=since, last=since) for beat in start.beats]


def _in_order(beats: list[Beat]) -> list[tuple[int, Beat]]:
    """A line that says both that work was done and that more waits says it in that order."""
    lines = [(beat.last, beat.position, beat) for beat in beats if beat.last]
    lines += [
        (beat.first, beat.first_position, beat) for beat in beats if beat.first and beat.first_position != beat.position
    ]
    lines.sort(key=lambda line: (line[0], line[1], line[2].kind in WAITING))
    return [(time, beat) for time, _, beat in lines]


def _hang(start: Start, holding: _Holding, until: int, catalog: Catalog) -> Unlogged:
    evidence = [_bare(holding.last.line, catalog)] if holding.last.line else []
    details = [catalog.search(detail, line.text) for detail in catalog.causes[HUNG].details for line in evidence]
    facts = {name: value for found in details if found for name, value in found.groupdict().items()}
    grouped_by = "the cause: each time, the server held requests and made nothing of them"
    return Unlogged(
        start, HUNG, holding.due, holding.last.position, evidence, facts, grouped_by, covers=(holding.since, until)
    )


def _ran_its_time(stall: Unlogged, life: Life, deaths: list[int]) -> bool:
    """Says whether the server was seen to live, and to get no further, until the stall was due."""
    assert stall.covers
    start, (since, until) = stall.start, stall.covers
    summary = start.summary
    end = _end_of(start, life, [time for time in deaths if time >= since - SECOND])
    if (end is not None and end < stall.time) or _has_failed(start, since, stall.time) or _was_replaced(start, life):
        return False
    watched = max(summary.latest, summary.watched)
    if end is None and watched < stall.time:
        if summary.followed:
            life.waits.append(Wait(summary.run.pod, stall.time, stall.time - watched))
        return False
    stall.covers = since, until if end is None else min(until, end)
    return True


def _end_of(start: Start, life: Life, deaths: list[int]) -> int | None:
    """Gives when a start was known to be over, if it is."""
    ends = list(deaths)
    if stop := start.first("stops"):
        ends.append(stop.time)
    if start.restart:
        ends.append(start.restart.last_step.time if start.restart.last_step else 0)
    if start.next_run:
        ends.append(start.next_run.began)
    if (going := life.pods.going_since(start.summary.run.pod, start.summary.latest)) is not None:
        ends.append(going)
    return min(ends, default=None)


def _has_failed(start: Start, since: int, due: int) -> bool:
    """An error that the server's silence follows is the better explanation."""
    tallies = (tally for tally in start.summary.tallies.values() if _counts_against(tally, start) and tally.first < due)
    if start.was_ready:
        return any(tally.fatal and tally.last >= since - _JUST_BEFORE for tally in tallies)
    return any(tally.last >= since - (LONGEST_BACK_OFF if tally.fatal else _JUST_BEFORE) for tally in tallies)


def _counts_against(tally: Tally, start: Start) -> bool:
    """Says whether some of these errors are this start's own, and are neither hints nor excused."""
    is_own = tally.last_position > start.began.position
    return is_own and tally.role is not Role.TENTATIVE and tally.count > tally.excused


def _was_replaced(start: Start, life: Life) -> bool:
    """With no word from Kubernetes, a silent pod whose successor came as it fell silent was most likely deleted."""
    summary = start.summary
    if life.pods.readiness(summary.run.pod) or not summary.run.pod or start.next_run:
        return False
    last_line = Moment(summary.latest, summary.run.key, (0, 0, 0))
    signs = list(islice((sign for sign in life.signs("began").after(last_line) if sign.pod != summary.run.pod), 1))
    if start.was_ready:
        # A rolling update deletes a serving pod once a younger one is ready.
        just_before = Moment(summary.latest - MINUTE, summary.run.key, (0, 0, 0))
        ready = (sign for sign in life.signs("ready").after(just_before) if sign.pod != summary.run.pod)
        signs += islice((sign for sign in ready if sign.since and sign.since.time > start.began.time + start.took), 1)
    return any(sign.moment.time < summary.latest + life.clock.stalled_after for sign in signs)


def _bare(line: Evidence, catalog: Catalog) -> Evidence:
    """Takes off the prefixes, and all but the last state of a progress bar."""
    return replace(line, text=strip_wrappers(0, line.text, catalog).text.rstrip().rpartition("\r")[2].strip())
