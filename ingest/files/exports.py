"""Turns what a log console exports (CSV, JSON, newest first) back into the log that it was."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ingest import bounds, timestamps
from ingest.cleaning import clean_lines, encode
from ingest.limits import MAX_LINE_BYTES

# In order of preference, lower case, without a leading "@" or "_".
_MESSAGE_FIELDS = (
    *("textpayload", "log", "message", "line", "logmessage", "logentry", "log_s", "jsonpayload.message"),
    *("jsonpayload", "msg", "content", "body", "raw", "text"),
)
_TIME_FIELDS = ("timestamp", "time", "date", "timegenerated", "timegenerated [utc]", "datetime", "ts", "tsns")
_LIST_FIELDS = ("events", "entries", "results", "logs", "hits", "data", "rows")
_JSON_DOCUMENT = re.compile(rb"\s*(?:\[\s*(?:\{\s*)?\"|\[\s*\[\s*\{|\{\s*\n|\{\s*\"(?:events|entries|results|hits)\")")
_STACK_TOP = re.compile(r"Traceback \(most recent call last\):\W*$|^(?:[a-z]\w*\.){2,}\w+(?:Exception|Error)\b")
_FRAME = re.compile(r"File \\?\".*\", line \d|^\s*at [\w$.<>]+\(")
_SAMPLE_LINES = 2000
_DEEPEST = 200

csv.field_size_limit(2 * MAX_LINE_BYTES)


class Block(NamedTuple):
    """Whole lines, and the number that each has in its file."""

    text: bytes
    numbers: Sequence[int]


class _Entry(NamedTuple):
    number: int
    time: int
    lines: list[str]


def may_be_json(start: bytes) -> bool:
    return bool(_JSON_DOCUMENT.match(start))


def parse_json(text: bytes) -> Any:
    """Gives None for what is not one JSON document."""
    try:
        document = json.loads(text, strict=False)
        if text.count(b"[") + text.count(b"{") > _DEEPEST and _is_too_deep(document):
            return None
        return document
    except (ValueError, RecursionError):
        return None


def _is_too_deep(document: object) -> bool:
    """A document that is nested almost to the recursion limit can be parsed, but would fail when encoded again."""
    level = [document]
    for _ in range(_DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [value for values in inner for value in values]):
            return False
    return True


def from_json(document: object, near: int, *, bounded: bool = False) -> Block | None:
    for _ in range(2):
        if isinstance(document, dict):
            document = next((document[key] for key in _LIST_FIELDS if key in document), None)
    if not isinstance(document, list) or not document:
        return None
    bounds.check_batch(len(document) if bounded else 0, 0)
    return _restore([_entry(number, _fields(row), near) for number, row in enumerate(document, 1)], near)


def csv_delimiter(start: bytes) -> str | None:
    """Gives the delimiter if the first line is a header with a column for the message."""
    header = start[:4096].partition(b"\n")[0].decode(errors="ignore")
    for delimiter in ",;\t":
        names = [_field_name(name.strip('" ')) for name in header.split(delimiter)]
        if len(names) > 1 and set(names) & set(_MESSAGE_FIELDS) and not re.search(r"[{:]", header):
            return delimiter
    return None


def from_csv(text: bytes, delimiter: str, near: int) -> Block | None:
    rows = csv.reader(io.StringIO(text.decode(), newline="\n"), delimiter=delimiter)
    entries = []
    try:
        header, number = next(rows), 2
        for row in rows:
            if row:
                # A last column that was not quoted holds the rest of the line.
                cells = [*row[: len(header) - 1], delimiter.join(row[len(header) - 1 :])]
                entries.append(_entry(number, dict(zip(header, cells, strict=False)), near))
            number = rows.line_num + 1
    except csv.Error:
        return None
    return _restore(entries, near)


def is_newest_first(start: bytes, near: int) -> bool:
    lines = start[: 2**17].decode(errors="ignore").split("\n")[:_SAMPLE_LINES]
    return _descend([timestamps.line_time(line, near) for line in lines], lines)


def oldest_first(text: bytes, near: int) -> Block:
    lines = text.decode().split("\n")[:-1]
    entries: list[_Entry] = []
    # A log console reverses whole entries and keeps each one's lines in order; `tac` reverses every line.
    line_by_line = _stack_direction(lines) < 0 or not timestamps.line_time(lines[0], near)
    for number, line in enumerate(lines, 1):
        if line_by_line or timestamps.line_time(line, near):
            entries.append(_Entry(number, 0, [line]))
        else:
            entries[-1].lines.append(line)
    return _block(reversed(entries))


def _field_name(name: object) -> str:
    return str(name).lower().lstrip("@_")


def _fields(row: object) -> Mapping[str, object]:
    if isinstance(row, list):  # CloudWatch Logs Insights
        return {str(cell.get("field")): cell.get("value") for cell in row if isinstance(cell, dict)}
    if isinstance(row, dict):
        return row["_source"] if isinstance(row.get("_source"), dict) else row
    return {"message": row}


def _entry(number: int, fields: Mapping[str, object], near: int) -> _Entry:
    named = {_field_name(name): value for name, value in fields.items()}
    key = next((key for key in _MESSAGE_FIELDS if named.get(key) not in (None, "")), None)
    message = named[key] if key else "" if named.keys() & set(_MESSAGE_FIELDS) else dict(fields)
    if key in ("message", "msg") and named.keys() & {"level", "levelname", "exc_info", "exception", "error"}:
        message = dict(fields)  # An application's own record, whose other fields matter too.
    text = message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)
    time = next(filter(None, (timestamps.from_value(named.get(key), near) for key in _TIME_FIELDS)), 0)
    return _Entry(number, time, text.removesuffix("\n").split("\n"))


def _restore(entries: list[_Entry], near: int) -> Block:
    sample = entries[:_SAMPLE_LINES]
    times = [entry.time or timestamps.line_time(entry.lines[0], near) for entry in sample]
    return _block(reversed(entries) if _descend(times, [entry.lines[0] for entry in sample]) else entries)


def _block(entries: Iterable[_Entry]) -> Block:
    lines: list[str] = []
    numbers: list[int] = []
    for entry in entries:
        stamp = f"{timestamps.rfc3339(entry.time)} " if entry.time else ""
        lines += [f"{stamp}{line}\n" for line in entry.lines]
        numbers += range(entry.number, entry.number + len(entry.lines))
    return Block(clean_lines(encode("".join(lines))), numbers)


def _descend(times: list[int], lines: list[str]) -> bool:
    known = [time for time in times if time]
    steps = [later - earlier for earlier, later in pairwise(known) if later != earlier]
    backwards = sum(step < 0 for step in steps)
    stacks = _stack_direction(lines)
    if backwards >= 2 and backwards > 0.7 * len(steps):
        return True
    return stacks < 0 and backwards >= len(steps) - backwards


def _stack_direction(lines: list[str]) -> int:
    """Is positive if stack frames come after their header line, as usual, and negative if the lines were reversed."""

    def votes() -> Iterator[int]:
        for index, line in enumerate(lines):
            if ("Traceback" in line or "E" in line[:120]) and _STACK_TOP.search(line[-400:]):
                if any(_FRAME.search(other[:400]) for other in lines[index + 1 : index + 2]):
                    yield 1
                elif index and _FRAME.search(lines[index - 1][:400]):
                    yield -1

    return sum(votes())
