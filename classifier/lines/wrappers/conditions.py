"""Restates a resource's failing condition as one line, from `kubectl describe`, YAML or indented JSON."""

import re
from collections.abc import Callable
from typing import NamedTuple

from classifier.lines.line import ERROR, Line

_FIELD = re.compile(r'(?P<indent> *(?P<dash>- )?)"?(?P<key>[A-Za-z][A-Za-z ]{2,24})"?:(?: +(?P<value>.*))?$')
_ROW = re.compile(r" +(?P<type>[A-Z]\w+) {2,}(?P<status>True|False|Unknown) {2,}(?P<reason>[A-Z][a-z]\w+) *$")
_OWN_KEYS = ("status", "type", "reason", "message")
_OTHER_KEYS = re.compile(r"last ?\w+ ?time|severity|observed ?generation")
# Most conditions say that something is well, a few that it is not, and the rest, such as Active, neither.
_GOOD_IF_TRUE = re.compile(r"(?:Ready|Available|Scheduled|Progressing|Healthy|Succeeded|Accepted|Programmed)$")
_BAD_IF_TRUE = re.compile(r"(?:Failure|Failed|Pressure|Unavailable|Degraded)$")
_ON_PURPOSE = ("PodCompleted", "Stopped", "DeploymentPaused", "SchedulingGated")
_MOST_LINES = 20


class _Field(NamedTuple):
    key: str
    value: str
    indent: int
    opens_item: bool


def restate(line: Line, nearby: Callable[[int], str]) -> None:
    """The line that makes a condition a failing one speaks for it, and its reason and message are blanked."""
    if not line.text.startswith((" ", "- ")):
        return
    if row := _ROW.match(line.text):
        condition, key = row.groupdict(), ""
    elif (own := _field(line.text)) and own.key in _OWN_KEYS:
        condition, key = _condition_around(own, nearby), own.key
    else:
        return
    if not (telling_key := _telling_key(condition)):
        return
    if key in ("", telling_key):
        parts = [f"Condition {condition['type']} is {condition['status']}", *map(condition.get, ("reason", "message"))]
        line.text = ": ".join(filter(None, parts))
        line.level, line.begins, line.from_kubernetes, line.complete = ERROR, True, True, True
    else:
        line.text = ""


def _telling_key(condition: dict[str, str]) -> str:
    """Gives nothing for a condition that is in order, or that does not say why it is not."""
    kind, status, reason = (condition.get(key, "") for key in ("type", "status", "reason"))
    if reason in _ON_PURPOSE or not (reason or condition.get("message")):
        return ""
    if status in ("False", "Unknown") and _GOOD_IF_TRUE.search(kind):
        return "status"
    return "type" if status == "True" and _BAD_IF_TRUE.search(kind) else ""


def _field(text: str) -> _Field | None:
    found = _FIELD.match(text)
    return found and _Field(found["key"].lower(), found["value"] or "", len(found["indent"]), bool(found["dash"]))


def _condition_around(own: _Field, nearby: Callable[[int], str]) -> dict[str, str]:
    """YAML marks where an item begins. `describe` does not, but it sorts the keys, so `Type` ends one."""
    start = 0
    field: _Field | None = own
    while start > -_MOST_LINES and not (field and field.opens_item):
        above = nearby(start - 1)
        field = None if _is_further_in(above, own) else _field(above)
        if not _is_further_in(above, own) and (not field or not _is_sibling(field, own) or _ends_item(field, above)):
            break
        start -= 1
    values: dict[str, str] = {}
    key = ""
    for step in range(start, _MOST_LINES):
        text = nearby(step)
        if _is_further_in(text, own):
            values[key] = f"{values.get(key, '')} {text.strip()}"
            continue
        field = _field(text)
        if not field or not _is_sibling(field, own) or field.key in values or (field.opens_item and step > start):
            break
        key = field.key
        values[key] = field.value
        if _ends_item(field, text):
            break
    return {key: value.lstrip("|>- ").rstrip(", ").strip("\"'") for key, value in values.items()}


def _is_further_in(text: str, own: _Field) -> bool:
    """A long message goes on in such lines."""
    return text.startswith(" " * (own.indent + 1))


def _is_sibling(field: _Field, own: _Field) -> bool:
    return field.indent == own.indent and (field.key in _OWN_KEYS or bool(_OTHER_KEYS.fullmatch(field.key)))


def _ends_item(field: _Field, text: str) -> bool:
    return field.key == "type" and text.lstrip().startswith("Type")
