"""Counts a traceback that was cut before its exception with the whole ones around it.

TorchServe stops reading a dying worker's output, so most of a crash loop's tracebacks may be cut.
"""

from collections import defaultdict

from msgspec.structs import replace

from classifier.failures.depth import CUT_TRACEBACK, is_exception_or_cause
from classifier.incidents.entry import Entry
from classifier.incidents.incident import UNKNOWN
from classifier.records import EPISODE_GAP, Role, Tally


def complete_cut_tracebacks(entries: list[Entry]) -> None:
    """Takes the entries best first, which settles a tie."""
    cut = [each for each in entries if (each.tally.sample.cause, each.tally.sample.depth) == (UNKNOWN, CUT_TRACEBACK)]
    whole: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in filter(_is_whole, entries) if cut else ():
        whole[_kind(entry)].append(entry)
    for entry in cut:
        tally = entry.tally
        nearest = min(whole[_kind(entry)], key=lambda other: _time_between(tally, other.tally), default=None)
        if nearest and _time_between(tally, nearest.tally) <= EPISODE_GAP:
            entry.counted_under = nearest.tally.fingerprint
            sample = replace(nearest.tally.sample, time=tally.sample.time, position=tally.sample.position)
            entry.tally = replace(tally, sample=sample)


def _is_whole(entry: Entry) -> bool:
    sample = entry.tally.sample
    return entry.tally.role is Role.FAILURE and bool(sample.chain) and is_exception_or_cause(sample.depth)


def _kind(entry: Entry) -> tuple[object, ...]:
    """A death is not a failed request. With no model to go by, the tracebacks must begin alike."""
    sample = entry.tally.sample
    outermost = [(frame.file, frame.function) for link in sample.chain[:1] for frame in link.frames[:1]]
    return entry.summary.run.container, bool(entry.fatal), sample.model or tuple(outermost)


def _time_between(one: Tally, other: Tally) -> int:
    return max(0, one.first - other.last, other.first - one.last) if one.first and other.first else 0
