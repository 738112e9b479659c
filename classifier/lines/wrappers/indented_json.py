"""Restates a JSON object that is printed over several lines as one line, if it reports a failure."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from classifier.lines.line import Line
from classifier.lines.wrappers import structured

_FIELD = re.compile(r'(?P<indent>\s+)"(?P<key>[\w.]+)": ?(?P<value>.*?)[,}]?\s*$')
# The first of these that an object has is on the line that the sift finds.
_TELLING_KEYS = ("level", "severity", "code", "error")
_MOST_LINES = 12


def restate(line: Line, nearby: Callable[[int], str]) -> None:
    """One line speaks for the object, and those whose words it takes are blanked."""
    own = _FIELD.match(line.text[: structured.LONGEST_FIELD])
    if not own or own["key"] not in structured.KEYS_OF_A_FAILURE:
        return
    fields = [own, *_siblings(own, nearby, -1), *_siblings(own, nearby, 1)]
    record = {field["key"]: _value(field["value"]) for field in fields}
    restated = Line(line.index, "")
    if not structured.is_failure(record) or not structured.read_record(record, restated):
        return
    if own["key"] == next((key for key in _TELLING_KEYS if record.get(key)), None):
        line.text, line.level, line.begins, line.complete = restated.text, restated.level, True, True
    else:
        line.text = ""


def _siblings(own: re.Match[str], nearby: Callable[[int], str], step: int) -> Iterator[re.Match[str]]:
    for distance in range(1, _MOST_LINES):
        found = _FIELD.match(nearby(step * distance)[: structured.LONGEST_FIELD])
        if not found or found["indent"] != own["indent"]:
            return
        yield found


def _value(text: str) -> object:
    """A string that was cut short is kept as it is. An object or a list goes on in other lines, and is left out."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text[1:] if text.startswith('"') else None
