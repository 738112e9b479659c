"""Step 7: weighs a workload's tallies against each other. This sees what no window of lines can.

Each rule looks less than an hour away, so that a workload's past can be closed and left alone.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import product

from classifier.catalog import Catalog
from classifier.failures.depth import (
    is_symptom,
    may_be_fallout,
)
from classifier.incidents.cut_tracebacks import complete_cut_tracebacks
from classifier.incidents.entry import Entry
from classifier.incidents.excuses import is_excused
from classifier.incidents.incident import UNKNOWN
from classifier.incidents.last_words import mark_last_words
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, HALF_HOUR, Role, Sample, Tally
from classifier.starts.life import Life
from classifier.starts.silent_exits import CAUSE as SILENT_EXIT
from classifier.starts.silent_exits import silent_exits
from classifier.starts.stalls import stalls
from classifier.starts.unlogged import Unlogged
from ingest.timestamps import MINUTE, SECOND

# The kubelet backs off for up to five minutes, and goes on saying so.
_STATE_LAG = 10 * MINUTE
_LOG_LAG = 2 * MINUTE


class _Killers:
    """The entries that may explain others, by pod and half hour: a pod may have crashed for weeks."""

    def __init__(self, entries: list[Entry]) -> None:
        self._ranks = {entry: rank for rank, entry in enumerate(entries)}
        self._counts = Counter(entry.summary.run.pod for entry in entries)
        # None stands for any pod, or any time.
        self._index: defaultdict[tuple[str | None, int | None], list[Entry]] = defaultdict(list)
        for entry in entries:
            for key in product((entry.summary.run.pod, None), (entry.tally.first // HALF_HOUR, None)):
                self._index[key].append(entry)

    def near(self, entry: Entry, *, has_log: bool) -> list[Entry]:
        """Gives those of its own pod first, and each pod's best first."""
        pod, own = entry.summary.run.pod, entry.tally.first // HALF_HOUR
        half_hours = (0, own - 1, own, own + 1) if own else (None,)
        found: list[Entry] = []
        for owner in (pod, "") if pod else (None,):
            found += sorted(
                (each for at in half_hours for each in self._index.get((owner, at), ())), key=self._ranks.__getitem__
            )
        # A pasted log with no times may be that of any pod that kubectl lists as failing.
        if pod and not has_log and is_symptom(entry.tally.sample.depth) and self._counts[pod] < 2:
            found += self._index.get((None, 0), ())
        return found


def settle(life: Life, catalog: Catalog) -> list[Entry]:
    """Gives the tallies that count, each with those that were only its consequences."""
    summaries = life.summaries
    entries = [_entry(summary, tally) for summary in summaries for tally in summary.tallies.values()]
    deaths = _deaths(entries)
    stuck = list(stalls(life, deaths, catalog))
    stuck_to_the_end = {stall.start for stall in stuck if not _got_going(stall)}
    for each in (*stuck, *silent_exits(life, stuck_to_the_end, catalog)):
        entries.append(_entry(each.start.summary, each.tally(catalog), each))
    entries.sort(key=lambda entry: (entry.tally.sample.precedence, entry.summary.run.pod, entry.tally.fingerprint))
    entries = _without_repeats([entry for entry in entries if not _is_over(entry, life)])
    complete_cut_tracebacks(entries)
    mark_last_words(entries, deaths, life)
    for entry in entries:
        if is_excused(entry.summary, entry.tally, life, catalog, fatal=bool(entry.fatal)):
            entry.fatal, entry.excused = 0, entry.tally.count

    stalled = [entry for entry in entries if entry.unlogged and entry.unlogged.covers]
    killers = _Killers(
        [each for each in entries if each.tally.role is not Role.TENTATIVE and _can_explain(each, catalog)]
    )
    pods_with_logs = {summary.run.pod for summary in summaries if not summary.from_kubernetes and summary.marks}
    kept: dict[Entry, Entry] = {}
    for entry in sorted(entries, key=_standing, reverse=True):
        sample = entry.tally.sample
        explainable = sample.from_kubernetes or may_be_fallout(sample.depth)
        candidates = killers.near(entry, has_log=entry.summary.run.pod in pods_with_logs) if explainable else []
        deeper = next((other for other in candidates if _explains(other, entry)), None)
        deeper = deeper or next((stall for stall in stalled if _follows_from_stall(entry, stall)), None)
        kept[entry] = kept.get(deeper, entry) if deeper else entry
        if kept[entry] is not entry:
            kept[entry].absorbed.append(entry)
    return [entry for entry in entries if kept[entry] is entry]


def _entry(summary: RunSummary, tally: Tally, unlogged: Unlogged | None = None) -> Entry:
    return Entry(summary, tally, tally.fatal, tally.excused, unlogged)


def _deaths(entries: list[Entry]) -> dict[str, list[int]]:
    """Gives the times at which Kubernetes saw a container of each pod die, in order."""
    deaths: dict[str, list[int]] = {}
    for entry in sorted(entries, key=lambda entry: entry.tally.first):
        if entry.tally.sample.from_kubernetes and entry.fatal:
            deaths.setdefault(entry.summary.run.pod, []).append(entry.tally.first)
    return deaths


def _got_going(stall: Unlogged) -> bool:
    return any(beat.kind in ("working", "idle") and beat.last >= stall.time for beat in stall.start.beats)


def _is_over(entry: Entry, life: Life) -> bool:
    """A pod that soon got its node, or failed probes only while it started or stopped, did not fail."""
    until, pod, tally = entry.tally.sample.until, entry.summary.run.pod, entry.tally
    if not until or not pod:
        return False
    # A longer wait stays, as an incident that has recovered.
    soon = (life.pods.created(pod, tally.first) or tally.first) + EPISODE_GAP
    reached = life.pods.times(pod, until)
    if until == "scheduled":
        return any(not time or not tally.first or tally.first - SECOND <= time <= soon for time in reached)
    if any(abs(time - tally.first) <= _LOG_LAG for time in life.pods.times(pod, "stops")):
        return True
    return not life.pods.had_been_ready(pod, tally.last) and any(tally.last <= time <= soon for time in reached)


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Leaves out an echo whose original is in its run, and a pod's status where an Event counts the same refusal."""
    originals: defaultdict[Hashable, list[Tally]] = defaultdict(list)

    def echoed(entry: Entry) -> Hashable:
        return entry.summary.run, entry.tally.fingerprint

    def restated(entry: Entry) -> Hashable:
        summary = entry.summary
        return summary.run.pod, summary.origin.pod_uid, entry.tally.fingerprint, entry.tally.sample.depth

    def is_repeat(entry: Entry) -> bool:
        is_status = entry.summary.from_kubernetes and not entry.summary.is_event and not entry.fatal
        key = echoed(entry) if entry.tally.role is Role.ECHO else restated(entry) if is_status else None
        return any(_overlap(entry.tally, other, EPISODE_GAP) for other in originals.get(key, ()))

    for entry in entries:
        if entry.tally.role is Role.FAILURE:
            originals[echoed(entry)].append(entry.tally)
        if entry.summary.is_event:
            originals[restated(entry)].append(entry.tally)
    return [entry for entry in entries if not is_repeat(entry)]


def _can_explain(entry: Entry, catalog: Catalog) -> bool:
    cause = catalog.causes.get(entry.tally.sample.cause)
    return bool(entry.fatal or (cause and cause.impact == "down"))


def _follows_from_stall(entry: Entry, stall: Entry) -> bool:
    """A server that is stuck fails its probes, and may be killed for that."""
    assert stall.unlogged and stall.unlogged.covers
    sample, (since, until) = entry.tally.sample, stall.unlogged.covers
    is_fallout = sample.from_kubernetes and may_be_fallout(sample.depth) and _same_pod(entry, stall)
    # The probes of a start have been failing since it began.
    began = since if stall.unlogged.start.was_ready else max(since - EPISODE_GAP, stall.unlogged.start.began.time)
    return is_fallout and began <= entry.tally.last and entry.tally.first - _LOG_LAG <= until


def _standing(entry: Entry) -> tuple[int, bool]:
    return entry.tally.sample.depth, not entry.tally.sample.from_kubernetes


def _explains(deeper: Entry, entry: Entry) -> bool:
    sample, other = entry.tally.sample, deeper.tally.sample
    if deeper is entry or (sample.model and other.model and sample.model != other.model):
        return False
    if sample.from_kubernetes:
        related = _statement_explains(deeper, entry) if other.from_kubernetes else _log_explains(deeper, entry)
    else:
        related = _death_explains(deeper, entry)
    return related and _overlap(entry.tally, deeper.tally, _lag_of(sample))


def _lag_of(sample: Sample) -> int:
    """How long before or after its explanation this may come."""
    if sample.from_kubernetes and is_symptom(sample.depth):
        return _STATE_LAG
    # TorchServe waits ever longer to load a model again, and may lose the whole traceback of a try.
    is_another_try = sample.cause == SILENT_EXIT and sample.facts.get("phase") == "loading"
    return EPISODE_GAP if is_another_try else _LOG_LAG


def _statement_explains(deeper: Entry, statement: Entry) -> bool:
    sample, other = statement.tally.sample, deeper.tally.sample
    if other.depth <= sample.depth or sample.cause == other.cause:
        return other.depth > sample.depth
    if other.until == "scheduled":
        return False  # A pod that could not be scheduled then, and crashes now, has two troubles.
    if is_symptom(sample.depth) and _same_pod(deeper, statement):
        return True
    return may_be_fallout(sample.depth) and bool(deeper.fatal)


def _log_explains(deeper: Entry, statement: Entry) -> bool:
    sample = statement.tally.sample
    if sample.cause == deeper.tally.sample.cause:
        return True
    return bool(deeper.fatal) and _standing(deeper) > _standing(statement) and may_be_fallout(sample.depth)


def _death_explains(death: Entry, logged: Entry) -> bool:
    """A death explains its own run's symptoms. One that Kubernetes saw also explains how the process went down."""
    sample, other = logged.tally.sample, death.tally.sample
    if not death.fatal or other.depth <= sample.depth:
        return False
    if not other.from_kubernetes:
        return is_symptom(sample.depth) and death.summary is logged.summary
    was_ended = bool(logged.fatal or logged.excused) and sample.cause not in (UNKNOWN, other.cause)
    return is_symptom(sample.depth) or was_ended


def _overlap(one: Tally, other: Tally, lag: int) -> bool:
    """What has no time may have been at any."""
    return not one.first or not other.first or (one.first - lag <= other.last and other.first - lag <= one.last)


def _same_pod(one: Entry, other: Entry) -> bool:
    return one.summary.run.pod == other.summary.run.pod
