"""Step 7: weighs a workload's tallies against each other. This sees what no window of lines can."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from classifier.catalog import Catalog
from classifier.failures.depth import (
    is_exception_or_cause,
    is_symptom,
    may_be_fallout,
)
from classifier.reading.summary import RunSummary
from classifier.records import Role, Tally
from classifier.starts.silent_exits import silent_exits
from ingest.timestamps import MINUTE, SECOND

# The kubelet backs off for up to five minutes, and goes on saying so.
_STATE_LAG = 10 * MINUTE
_LOG_LAG = 2 * MINUTE


@dataclass(eq=False)
class Entry:
    summary: RunSummary
    tally: Tally
    fatal: int
    """The tally's own figure, unless Kubernetes saw more deaths."""
    absorbed: list["Entry"] = field(default_factory=list)


class _Killers:
    """The entries that may explain others, by pod and half hour: a pod may have crashed for weeks."""

    def __init__(self, entries: list[Entry]) -> None:
        self._ranks = {entry: rank for rank, entry in enumerate(entries)}
        self._counts = Counter(entry.summary.run.pod for entry in entries)
        # None stands for any pod, or any time.
        self._index: defaultdict[tuple[str | None, int | None], list[Entry]] = defaultdict(list)
        for entry in entries:
            for key in product((entry.summary.run.pod, None), (entry.tally.bucket, None)):
                self._index[key].append(entry)

    def near(self, entry: Entry, *, has_log: bool) -> list[Entry]:
        """Gives those of its own pod first, and each pod's best first."""
        pod, bucket = entry.summary.run.pod, entry.tally.bucket
        buckets = (0, bucket - 1, bucket, bucket + 1) if bucket else (None,)
        found: list[Entry] = []
        for owner in (pod, "") if pod else (None,):
            found += sorted(
                (each for at in buckets for each in self._index.get((owner, at), ())), key=self._ranks.__getitem__
            )
        # A pasted log with no times may be that of any pod that kubectl lists as failing.
        if pod and not has_log and is_symptom(entry.tally.sample.depth) and self._counts[pod] < 2:
            found += self._index.get((None, 0), ())
        return found


def settle(summaries: Sequence[RunSummary], catalog: Catalog) -> list[Entry]:
    """Gives the tallies that count, each with those that were only its consequences."""
    pairs = [(summary, tally) for summary in summaries for tally in summary.tallies.values()]
    entries = [Entry(summary, tally, tally.fatal) for summary, tally in (*pairs, *silent_exits(summaries, catalog))]
    entries.sort(key=lambda entry: (entry.tally.sample.precedence, entry.summary.run.pod, entry.tally.fingerprint))
    reported = {(entry.summary.run, entry.tally.fingerprint) for entry in entries if entry.tally.role is Role.FAILURE}
    outcomes = _outcomes(summaries)
    entries = [
        entry
        for entry in entries
        if not (entry.tally.role is Role.ECHO and (entry.summary.run, entry.tally.fingerprint) in reported)
        and not _is_over(entry, outcomes)
    ]
    entries = _without_restatements(entries)
    _mark_last_words(entries, summaries)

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
        kept[entry] = kept.get(deeper, entry) if deeper else entry
        if kept[entry] is not entry:
            kept[entry].absorbed.append(entry)
    return [entry for entry in entries if kept[entry] is entry]


def _outcomes(summaries: Sequence[RunSummary]) -> dict[tuple[str, str], list[int]]:
    """Gives the times at which Kubernetes said that each pod was scheduled, ready or going away."""
    times: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for summary in summaries:
        for mark in summary.marks if summary.from_kubernetes else ():
            times[summary.run.pod, mark.kind].append(mark.time)
    return times


def _is_over(entry: Entry, outcomes: dict[tuple[str, str], list[int]]) -> bool:
    """A pod that waited for a node and got one, or failed probes while it started or stopped, did not fail."""
    until, pod, tally = entry.tally.sample.until, entry.summary.run.pod, entry.tally
    if not until or not pod:
        return False
    reached = outcomes.get((pod, until), [])
    if until == "ready":
        stopping = any(abs(time - tally.first) <= _LOG_LAG for time in outcomes.get((pod, "stops"), []))
        return stopping or (bool(reached) and tally.last <= min(reached))
    return any(not time or time >= tally.first - SECOND for time in reached)


def _without_restatements(entries: list[Entry]) -> list[Entry]:
    """A pod's status repeats what an Event counts: that it was refused a node, an image or a device."""

    def key(entry: Entry) -> tuple[str, str, str, int]:
        summary = entry.summary
        return summary.run.pod, summary.origin.pod_uid, entry.tally.fingerprint, entry.tally.sample.depth

    counted = {key(entry) for entry in entries if entry.summary.is_event}
    return [
        entry
        for entry in entries
        if not entry.summary.from_kubernetes or entry.summary.is_event or entry.fatal or key(entry) not in counted
    ]


def _mark_last_words(entries: list[Entry], summaries: Sequence[RunSummary]) -> None:
    """An exception that is the last thing a container logged before it died is what ended it."""
    deaths: defaultdict[str, list[int]] = defaultdict(list)
    for entry in entries:
        if entry.tally.sample.from_kubernetes and entry.fatal:
            deaths[entry.summary.run.pod].append(entry.tally.first)
    for times in deaths.values():
        times.sort()
    latest: defaultdict[tuple[str, str, str], int] = defaultdict(int)
    for summary in summaries:
        if summary.ending and not summary.from_kubernetes and " " not in summary.run.instance:
            container = (summary.run.pod, summary.origin.pod_uid, summary.run.container)
            latest[container] = max(latest[container], summary.ending.line.time)
    for entry in entries:
        summary, tally = entry.summary, entry.tally
        end = summary.ending.line.time if summary.ending else 0
        if entry.fatal or tally.role is not Role.FAILURE or not summary.run.pod or summary.from_kubernetes:
            continue
        if not tally.last or end - tally.last > 2 * SECOND or is_symptom(tally.sample.depth):
            continue
        restarted = latest[summary.run.pod, summary.origin.pod_uid, summary.run.container] > end
        stopped = any(mark.kind == "stops" for mark in summary.marks)
        times = deaths[summary.run.pod]
        died = bisect_left(times, end - SECOND) < bisect_left(times, end + 10 * SECOND + 1)
        entry.fatal = int(died or (restarted and not stopped and is_exception_or_cause(tally.sample.depth)))


def _can_explain(entry: Entry, catalog: Catalog) -> bool:
    cause = catalog.causes.get(entry.tally.sample.cause)
    return bool(entry.fatal or (cause and cause.impact == "down"))


def _standing(entry: Entry) -> tuple[int, bool]:
    return entry.tally.sample.depth, not entry.tally.sample.from_kubernetes


def _explains(deeper: Entry, entry: Entry) -> bool:
    sample, other = entry.tally.sample, deeper.tally.sample
    if deeper is entry or (sample.model and other.model and sample.model != other.model):
        return False
    if sample.from_kubernetes and other.from_kubernetes:
        # A pod that could not be scheduled or pulled then, and crashes now, has two troubles.
        same = sample.cause == other.cause
        related = other.depth > sample.depth and (same or (may_be_fallout(sample.depth) and bool(deeper.fatal)))
        related |= other.depth > sample.depth and is_symptom(sample.depth) and _same_pod(deeper, entry)
        related &= same or other.until != "scheduled"
    elif sample.from_kubernetes:
        related = bool(deeper.fatal) and _standing(deeper) > _standing(entry) and may_be_fallout(sample.depth)
        related |= sample.cause == other.cause
    else:
        is_fallout = is_symptom(sample.depth)
        was_killed = other.from_kubernetes and bool(entry.fatal) and sample.cause not in ("unknown", other.cause)
        related = bool(deeper.fatal) and other.depth > sample.depth and (is_fallout or was_killed)
        related &= other.from_kubernetes or deeper.summary is entry.summary
    lag = _STATE_LAG if sample.from_kubernetes and is_symptom(sample.depth) else _LOG_LAG
    one, two = entry.tally, deeper.tally
    return related and (not one.first or not two.first or (one.first - lag <= two.last and two.first - lag <= one.last))


def _same_pod(one: Entry, other: Entry) -> bool:
    return one.summary.run.pod == other.summary.run.pod
