"""Restates a container's state in `kubectl get pod -o yaml` in the words that `ingest.kubernetes` uses."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from classifier.lines.line import Line
from ingest.collectors.kubernetes import statement

_FIELD = re.compile(r"(?P<indent> +(?:- )?)(?P<key>[a-z]\w+):(?: (?P<value>.*?))?\s*$")
_STATES = ("terminated", "waiting")
_RESTATED_KEYS = ("exitCode", "reason", "message")
_MOST_LINES = 20


def restate(line: Line, nearby: Callable[[int], str]) -> None:
    """The state's first line speaks for it. A message of several lines is the container's log, and stays."""
    own = _FIELD.match(line.text[:1000]) if line.text.startswith(" ") else None
    if own and own["key"] in _STATES and not own["value"]:
        holder = _FIELD.match(nearby(-1))
        if holder and holder["key"] in ("state", "lastState"):
            line.text = _as_statement(own, holder, nearby)
            line.from_kubernetes = line.begins = True
    elif own and own["key"] in _RESTATED_KEYS and _is_in_a_state(own, nearby):
        line.text = ""


def _as_statement(own: re.Match[str], holder: re.Match[str], nearby: Callable[[int], str]) -> str:
    below = [nearby(step) for step in range(1, _MOST_LINES)]
    state = _fields(below, len(own["indent"]) + 2)
    # Keys are sorted, so a container's name and restarts stand after `lastState` and before `state`.
    around = below if holder["key"] == "lastState" else [nearby(-step) for step in range(2, _MOST_LINES)]
    container = _fields(around, len(holder["indent"]))
    message = state.get("message", "")
    return statement(
        f"Container {container.get('name', 'main')} {own['key']}",
        reason=state.get("reason"),
        exit_code=state.get("exitCode"),
        restarts=container.get("restartCount") if own["key"] == "terminated" else None,
        message=None if message.startswith(("|", ">")) else message,
        finished=state.get("finishedAt"),
    )


def _fields(lines: Iterable[str], indent: int) -> dict[str, str]:
    """Gives the keys at one indentation, as far as their mapping goes."""
    found = map(_FIELD.match, takewhile(lambda text: text.startswith(" " * indent), lines))
    return {each["key"]: (each["value"] or "").strip("\"'") for each in found if each and len(each["indent"]) == indent}


def _is_in_a_state(own: re.Match[str], nearby: Callable[[int], str]) -> bool:
    above = (nearby(-step) for step in range(1, _MOST_LINES))
    parent = next((text for text in above if not text.startswith(" " * len(own["indent"]))), "")
    return parent.strip().removesuffix(":") in _STATES
