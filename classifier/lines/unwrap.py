"""Step 2: takes a line's wrappers off. They stack: CRI, compose, a time stamp, a rank, the server's own, JSON."""

from collections.abc import Callable

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.lines.line import NO_LEVEL, Line
from classifier.lines.prefixes import strip_prefixes
from classifier.lines.sift import Window
from classifier.lines.wrappers import (
    access,
    conditions,
    flattened,
    indented_json,
    kubectl,
    pod_yaml,
    progress,
    retyped,
    triton_table,
    wrapped,
)
from classifier.reading.reach import REACH
from ingest import timestamps

_LONGEST_RAW = 2**19
_LONGEST_LINE = 8000
# Each may rewrite a line, given the text of the lines around it.
_RESTATERS = tuple(each.restate for each in (access, kubectl, pod_yaml, conditions, indented_json, triton_table))


def strip_wrappers(index: int, raw: str, catalog: Catalog) -> Line:
    line = strip_prefixes(index, retyped.restore(_shorten(raw, _LONGEST_RAW)), catalog)
    if line.doubles:
        line.record = raw
    if line.begins and line.text.startswith('"'):
        text = line.text.rstrip()
        if text.endswith('"') and '" ' not in text.replace('\\"', ""):
            line.text = text[1:-1]
    return line


def stays_as_it_is(text: str) -> bool:
    """Says that no restater would change this text, whatever the lines around it, and that it is one line."""
    looked_around: list[int] = []

    def nearby(step: int) -> str:
        looked_around.append(step)
        return ""

    line = Line(0, text)
    for restater in _RESTATERS:
        restater(line, nearby)
    return not looked_around and line == Line(0, text) and flattened.split_message(text) == [text]


class Unwrapped:
    """A window's lines, unwrapped when they are first asked for."""

    def __init__(self, window: Window, catalog: Catalog) -> None:
        self.window = window
        self.looked_past_end = False
        """Something asked for a line that is still to come."""
        self._catalog = catalog
        self._stripped: dict[int, Line] = {}
        self._own_times: dict[int, int] = {}
        self._latest_timed: dict[int, int] = {}

    def stripped(self, index: int) -> Line:
        """Gives a line of the log with no prefixes, but not yet split or restated."""
        line = self._stripped.get(index)
        if line is None:
            if not 0 <= index < self.window.size:
                self.looked_past_end |= index > 0
                return Line(index, "")
            line = self._stripped[index] = strip_wrappers(index, self.window.line(index), self._catalog)
        return line

    def rejoined(self, index: int, stands_alone: Callable[[str], bool]) -> tuple[Line, int]:
        """Gives a line with the parts that a terminal broke off it, and the index of the last of those."""
        line, raw, last = self.stripped(index), self.window.line(index), index
        while wrapped.may_be_broken(self.window.line(last)) and last - index < wrapped.MOST_PARTS:
            below = self.stripped(last + 1)
            if not below.text or not wrapped.is_rest_of(line.text, below, self.window.line(last + 1), self._catalog):
                break
            if stands_alone(below.text) or self.window.streams[last + 1] != self.window.streams[index]:
                break
            raw, last = raw + below.text, last + 1
            line = strip_wrappers(index, raw, self._catalog)
        return line, last

    def lines(self, line: Line, *, restate: bool) -> list[Line]:
        index = line.index
        if restate:
            line = replace(line)
            for restater in _RESTATERS:
                restater(line, lambda step: self.stripped(index + step).text)
        first, *rest = flattened.split_message(line.text)
        if not rest and first == line.text and len(first) <= _LONGEST_LINE:
            return [line]
        inner = [strip_wrappers(index, text, self._catalog) for text in rest]
        has_prefixes = any(other.begins and other.text != text for other, text in zip(inner, rest, strict=True))
        if has_prefixes or _ends_after_a_bar([first, *rest]):
            # The line holds a whole log, whose lines are messages of their own.
            line = replace(line, level=NO_LEVEL) if progress.is_bar(first) else line
            return [replace(line, text=_shorten(first, _LONGEST_LINE)), *(_inside(line, other) for other in inner)]
        others = [replace(line, text=_shorten(text, _LONGEST_LINE), begins=False, label="") for text in rest]
        return [replace(line, text=_shorten(first, _LONGEST_LINE)), *others]

    def own_time(self, index: int) -> int:
        """Gives the collector's stamp, else the line's own, else 0."""
        time = self._own_times.get(index)
        if time is None:
            if index >= self.window.size:
                self.looked_past_end = True
                return 0
            part, offset = self.window.locate(index)
            stamp = part.chunk.stamps[offset] if part.chunk.stamps else 0
            time = self._own_times[index] = stamp or timestamps.line_time(
                self.window.line(index), part.chunk.near(offset)
            )
        return time

    def time(self, index: int) -> int:
        """Gives the time of the line, or of the nearest one within reach before it."""
        earliest = max(0, index - REACH)
        timed = index
        while timed >= earliest and not self.own_time(timed):
            timed = min(timed - 1, self._latest_timed.get(timed, timed))
        self._latest_timed[index] = timed
        return self.own_time(timed) if timed >= earliest else 0

    def near(self, index: int) -> int:
        part, offset = self.window.locate(index)
        return part.chunk.near(offset)

    def received(self, index: int) -> int:
        return self.window.locate(index)[0].chunk.received


def _ends_after_a_bar(texts: list[str]) -> bool:
    return len(texts) > 1 and progress.is_bar(texts[-2]) and not progress.is_bar(texts[-1])


def _inside(outer: Line, line: Line) -> Line:
    line.text, line.apart = _shorten(line.text, _LONGEST_LINE), True
    line.scope, line.thread = line.scope or outer.scope, line.thread or outer.thread
    line.model, line.runtime = line.model or outer.model, line.runtime or outer.runtime
    line.routine |= outer.routine
    return line


def _shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest * 3 // 4]} … {text[-longest // 4 :]}"
