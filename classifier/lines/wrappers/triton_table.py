"""Reads the table of models that Triton prints, whose cells wrap in the middle of a word."""

import re
from collections.abc import Callable
from itertools import count

from classifier.lines.line import ERROR, Line
from classifier.reading.reach import QUIET

_FAILED_ROW = re.compile(r"\s*\| *(?P<model>[^\s|]+) *\| *(?:\d+|-) *\| ?(?P<status>(?:UNAVAILABLE|Not loaded): .*)")
_WRAPPED_ROW = re.compile(r"\s*\| *\| *\| ?(?P<status>.*)")
_MOST_ROWS = QUIET - 1


def restate(line: Line, nearby: Callable[[int], str]) -> None:
    if "|" not in line.text[:12]:
        return
    if _WRAPPED_ROW.match(line.text):
        # It is read with the row that it continues, unless a paste lost that.
        above = next(text for step in count(1) if not _WRAPPED_ROW.match(text := nearby(-step)) or step > _MOST_ROWS)
        if _FAILED_ROW.match(above):
            line.text = ""
    elif row := _FAILED_ROW.match(line.text):
        cells = [row["status"]]
        while len(cells) < _MOST_ROWS and (wrapped := _WRAPPED_ROW.match(nearby(len(cells)))):
            cells.append(wrapped["status"])
        line.text = "".join(re.sub(r"(?<! )  ++$", "\n", re.sub(r" ?\|\s*$", "", cell)) for cell in cells).rstrip()
        line.model, line.level, line.begins, line.runtime = row["model"], ERROR, True, "triton"
