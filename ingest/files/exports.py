"""Turns the rows that a log console exports, as CSV or JSON, back into the log that they were."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ingest import timestamps
from ingest.cleaning import clean_lines, encode
from ingest.errors import BadInput
from ingest.files.blocks import Block
from ingest.files.newest_first import SAMPLE_LINES, HeldBlocks, descend
from ingest.limits import CHUNK_BYTES, MAX_LINE_BYTES

# Names are in order of preference, and as `_plain_name` gives them.
_MESSAGE_FIELDS = (
    *("textpayload", "log", "message", "line", "logmessage", "log_message", "logentry", "log_s"),
    *("jsonpayload.message", "jsonpayload", "msg", "content", "body", "raw", "text"),
)
# Beside the others, a level is the collector's guess, which calls all of standard error an error.
_OWN_MESSAGE_FIELDS = ("message", "msg", "log_message", "body", "text")
_LEVEL_FIELDS = ("level", "levelname", "severity", "loglevel", "log_level", "log.level", "lvl", "severity_text")
_ERROR_FIELDS = ("exc_info", "exception", "error")
_TIME_FIELDS = ("timestamp", "time", "date", "timegenerated", "datetime", "date_time", "ts", "tsns")
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$")
_LONGEST_NAME = 60
_SAMPLE_CHARS = 2 * MAX_LINE_BYTES


class Row(NamedTuple):
    number: int
    fields: Mapping[str, object]


class _Entry(NamedTuple):
    number: int
    time: int
    text: str


def is_message_field(name: str) -> bool:
    return _plain_name(name) in _MESSAGE_FIELDS


def is_time_field(name: str) -> bool:
    return _plain_name(name) in _TIME_FIELDS


def is_level_field(name: str) -> bool:
    return _plain_name(name) in _LEVEL_FIELDS


def restore(rows: Iterable[Row], near: int) -> Iterator[Block]:
    """Gives the log oldest first, with each row's time before its lines."""
    entries = _entries(rows, near)
    sample = next(_batches(islice(entries, SAMPLE_LINES), _SAMPLE_CHARS), [])
    heads = [entry.text.partition("\n")[0] for entry in sample]
    times = [entry.time or timestamps.line_time(head, near) for entry, head in zip(sample, heads, strict=True)]
    batches = _batches(chain(sample, entries), CHUNK_BYTES)
    if not descend(times, heads):
        for batch in batches:
            yield from _blocks(batch)
        return
    held = HeldBlocks()
    for batch in batches:
        pieces = HeldBlocks()
        for block in _blocks(reversed(batch)):
            pieces.push(block)
        for block in pieces.last_first():
            held.push(block)
    yield from held.last_first()


def _plain_name(name: str) -> str:
    return _plain_short_name(name) if len(name) <= _LONGEST_NAME else name


@lru_cache(maxsize=1024)
def _plain_short_name(name: str) -> str:
    """Gives `log_level` for ` Log Level`, and `time` for `@Time (UTC)`."""
    return "_".join(_UNIT.sub("", name.strip()).lower().split()).lstrip("@_")


def _entries(rows: Iterable[Row], near: int) -> Iterator[_Entry]:
    has_rows = has_text = False
    for row in rows:
        entry = _entry(row, near)
        has_rows, has_text = True, has_text or bool(entry.text)
        yield entry
    if has_rows and not has_text:
        raise BadInput("every row's message is empty; export the column that holds the log's text")


def _entry(row: Row, near: int) -> _Entry:
    named = {_plain_name(name): value for name, value in row.fields.items()}
    key = next((key for key in _MESSAGE_FIELDS if named.get(key) not in (None, "")), None)
    if key in _OWN_MESSAGE_FIELDS and _says_how_it_went(named):
        message: object = _own_record(row.fields, key)
    else:
        message = named[key] if key else row.fields if named.keys().isdisjoint(_MESSAGE_FIELDS) else ""
    text = message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)
    times = (timestamps.from_value(named[key], near) for key in _TIME_FIELDS if key in named)
    return _Entry(row.number, next(filter(None, times), 0), text.removesuffix("\n"))


def _says_how_it_went(named: Mapping[str, object]) -> bool:
    """A server's answer has a numeric code where a logger's record has a level."""
    return isinstance(named.get("code"), int) or not named.keys().isdisjoint(_LEVEL_FIELDS + _ERROR_FIELDS)


def _own_record(fields: Mapping[str, object], message_field: str) -> dict[str, object]:
    """An application's record is kept whole, with the fields that the classifier reads spelt as it knows them."""
    record = {}
    for name, value in fields.items():
        plain = _plain_name(name)
        if plain in _LEVEL_FIELDS:
            record[plain] = value.strip() if isinstance(value, str) else value
        elif plain == message_field:
            record["message" if plain == "log_message" else plain] = value
        else:
            record[plain if plain in _ERROR_FIELDS else name] = value
    return record


def _batches(entries: Iterable[_Entry], chars: int) -> Iterator[list[_Entry]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        if (size := size + len(entry.text) + 32) >= chars:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _blocks(entries: Iterable[_Entry]) -> Iterator[Block]:
    """One entry may hold millions of short lines, which grow many times over with a time before each."""
    lines: list[str] = []
    numbers: list[int] = []
    for entry in entries:
        stamp = f"{timestamps.rfc3339(entry.time)} " if entry.time else ""
        for number, line in enumerate(entry.text.split("\n"), entry.number):
            lines.append(f"{stamp}{line}\n")
            numbers.append(number)
            if len(lines) >= CHUNK_BYTES // 16:
                yield Block(clean_lines(encode("".join(lines))), numbers)
                lines, numbers = [], []
    yield Block(clean_lines(encode("".join(lines))), numbers)
