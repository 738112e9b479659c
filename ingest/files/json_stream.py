"""Reads the items of JSON documents one at a time, so that a document may be of any length, and on one line."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from ingest.files.exports import is_message_field
from ingest.limits import MAX_LINE_BYTES

_LIST_FIELDS = ("items", "events", "entries", "results", "result", "logs", "hits", "data", "rows", "records", "value")
_SPACE = re.compile(r"\s*")
# Space, a code fence or a comment
_BETWEEN_DOCUMENTS = re.compile(r"(?:\s+|```\w*|//.*)*+")
_DOCUMENT = re.compile(r'\{\s*["}]|\[\s*(?:\[\s*)?(?:["\]]|\{\s*["}])')
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_ITEM = 2 * MAX_LINE_BYTES
_LOOK_AHEAD = 64
_MOST_ENVELOPES = 2
_DEEPEST = 200


class Item(NamedTuple):
    value: Any
    envelope: dict[str, Any] | None
    """What the document said before the list that this is in. None if this is a document by itself."""


class _Damage(Exception):
    pass


class JsonStream:
    """Stops at the first text that starts no document, or at damage. `rest` then gives what was not read.

    A log of records may end in the middle of one, as any log may. That is no damage: `rest` begins with that record.
    """

    def __init__(self, reads: Iterator[bytes]) -> None:
        self.damage = ""
        self._reads = reads
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")
        self._text = ""
        self._at = 0
        self._lines_dropped = 0
        self._last_size = 0
        self._record_start: int | None = None

    @property
    def line(self) -> int:
        return self._lines_dropped + self._text.count("\n", 0, self._at) + 1

    def items(self) -> Iterator[Item]:
        follows_a_record = False
        try:
            while self._starts_a_document():
                self._record_start = self._at if follows_a_record else None
                for item in self._list({}) if self._next() == "[" else self._object(1):
                    self._record_start, follows_a_record = None, item.envelope is None
                    yield item
        except _Damage as damage:
            if self._record_start is None:
                self.damage = f"the JSON is damaged or cut short at line {self.line:,}: {damage}"
            else:
                self._at = self._record_start

    def rest(self) -> Iterator[bytes]:
        return chain([self._text[self._at :].encode() + self._utf8.getstate()[0]], self._reads)

    def _starts_a_document(self) -> bool:
        self._next(_BETWEEN_DOCUMENTS)
        return bool(_DOCUMENT.match(self._text, self._at))

    def _list(self, envelope: dict[str, Any]) -> Iterator[Item]:
        for _ in self._members("]"):
            yield Item(self._value(), envelope)

    def _object(self, depth: int) -> Iterator[Item]:
        """An object with a list of rows is their envelope. Any other is a row itself."""
        fields: dict[str, Any] = {}
        is_envelope, is_row, size = False, False, 0
        for _ in self._members("}"):
            name = self._value()
            if not isinstance(name, str) or self._next() != ":":
                raise _Damage("a name and a colon are expected")
            self._at += 1
            opens = self._next() if name in _LIST_FIELDS and not is_row else ""
            if opens == "[":
                is_envelope = True
                yield from self._list(fields)
            elif opens == "{" and depth < _MOST_ENVELOPES:
                for item in self._object(depth + 1):
                    if item.envelope is None:
                        fields[name] = item.value
                    else:
                        yield item
                is_envelope = is_envelope or name not in fields
            else:
                fields[name] = self._value()
                is_row = is_row or _marks_a_row(name, fields[name])
                if (size := size + len(name) + self._last_size + 32) > _LONGEST_ITEM:
                    raise _Damage(f"an object is longer than {_LONGEST_ITEM // 2**20} MiB")
        if not is_envelope:
            yield Item(fields, None)

    def _members(self, close: str) -> Iterator[None]:
        """Steps through a list or an object, and pauses before each member."""
        self._at += 1
        while self._next() != close:
            yield
            if (mark := self._next()) == ",":
                self._at += 1
            elif mark != close:
                raise _Damage(f"a comma or {close} is expected")
        self._at += 1

    def _next(self, skipped: re.Pattern[str] = _SPACE) -> str:
        """Moves to the next character that matters, and gives it. Gives nothing at the end."""
        while True:
            if len(self._text) - self._at < _LOOK_AHEAD and self._read_more():
                continue
            start, self._at = self._at, skipped.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at == start:
                return self._text[start : start + 1]

    def _value(self) -> Any:
        self._next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                break
            except RecursionError:
                raise _Damage("it is nested too deeply") from None
            except ValueError as error:
                if len(self._text) - self._at > _LONGEST_ITEM:
                    raise _Damage(f"no value ends within {_LONGEST_ITEM // 2**20} MiB") from None
                if not self._read_more():
                    raise _Damage(str(getattr(error, "msg", error)).lower().removesuffix(" starting at")) from None
        start, self._at, self._last_size = self._at, end, end - self._at
        brackets = self._text.count("[", start, end) + self._text.count("{", start, end)
        return self._text[start:end] if brackets > _DEEPEST and _is_too_deep(value) else value

    def _read_more(self) -> bool:
        if (data := next(self._reads, None)) is None:
            return False
        if self._record_start is None:
            self._lines_dropped = self.line - 1
            self._text, self._at = self._text[self._at :], 0
        self._text += self._utf8.decode(data)
        return True


def _marks_a_row(name: str, value: object) -> bool:
    """A record or a Kubernetes object may have a field called `data` too."""
    return not str(value).endswith("List") if name == "kind" else is_message_field(name)


def _is_too_deep(document: object) -> bool:
    """A value that is nested almost to the recursion limit can be parsed, but would fail when encoded again."""
    level = [document]
    for _ in range(_DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [value for values in inner for value in values]):
            return False
    return True
