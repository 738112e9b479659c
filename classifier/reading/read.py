"""Takes a stretch of one run through the steps that look at lines."""

from bisect import bisect_left
from collections.abc import Sequence

from classifier.catalog import Catalog
from classifier.failures.complaints import with_repeated_warnings
from classifier.failures.diagnose import Landmark, diagnose
from classifier.failures.join import join
from classifier.failures.tally import Reading, packs_in
from classifier.lines.assemble import assemble
from classifier.lines.line import Line
from classifier.lines.sift import Sifted, Window
from classifier.lines.unwrap import Unwrapped
from classifier.reading.reach import GAP, MARGIN
from classifier.starts.marks import marks_in


def read(parts: Sequence[Sifted], wanted: range, catalog: Catalog) -> list[Reading]:
    """Reads consecutive chunks, and gives the failures and marks of each `wanted` one.

    The others are context: there must be MARGIN lines of it on each side, or all that the run has.
    """
    window = Window(parts)
    start, end = window.starts[wanted.start], window.starts[wanted.stop]
    readings = [Reading() for _ in wanted]
    hits = _in_reach(window.hits(start - MARGIN, end + MARGIN), start, end)
    if not hits:
        return readings
    source = Unwrapped(window, catalog)
    messages, prompts = assemble(source, hits, min(window.size, end + MARGIN), catalog)
    findings, landmarks = diagnose(messages, source, catalog)
    typed = [Landmark("prompt", Line(index, "")) for index in prompts]
    failures = join([each for each in findings if not each.complaint], landmarks + typed)
    failures = with_repeated_warnings(failures, [each for each in findings if each.complaint], source)

    for index, pack in packs_in(range(start, end), failures, source, catalog):
        readings[window.part_at(index) - wanted.start].packs.append(pack)
    for index, mark in marks_in(range(start, end), landmarks, failures, source, catalog):
        readings[window.part_at(index) - wanted.start].marks.append(mark)
    readings[-1].open_ended = source.looked_past_end
    return readings


def _in_reach(hits: list[int], start: int, end: int) -> list[int]:
    """Leaves out the context that lies beyond a GAP of lines with no hit, as it cannot affect the wanted lines."""
    first, last = bisect_left(hits, start), bisect_left(hits, end)
    while first and start - hits[first - 1] <= GAP:
        first -= 1
        start = hits[first]
    while last < len(hits) and hits[last] - end <= GAP:
        end = hits[last]
        last += 1
    return hits[first:last]
