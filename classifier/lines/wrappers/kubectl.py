"""Restates what kubectl prints about Events and pods in the words that `ingest.kubernetes` uses."""

import re
from collections.abc import Callable, Iterable

from classifier.lines.line import ERROR, INFO, Line
from classifier.reading.reach import QUIET
from ingest.collectors.kubernetes import statement

_AGE = r"(?:\d+[smhdy]\w*|<unknown>|<invalid>)"
_TIMES = r"(?:\s+\(x(?P<{}>\d{{1,9}})[^)]*\))?"
_EVENT = re.compile(
    rf"\s*(?:(?:[a-z][a-z0-9-]*\s+)?{_AGE}{_TIMES.format('times_before')}\s+(?:\S+\s+){{0,6}}?)?"
    r"(?P<type>Warning|Normal)\s+(?P<reason>[A-Z]\w+)\s+"
    rf"(?:\(total (?P<total>\d{{1,10}})\) ?|{_AGE}{_TIMES.format('times')}\s+(?:(?:[a-z][\w./-]*(?:, \S+)?)\s+)?"
    r"|(?P<object>\w+/\S+)\s+|(?<=\s\s)|(?=\S+, \S+\s\s))(?P<message>.*)"
)
_OVER = re.compile(r"\(x\d+ over ((?:\d{1,5}[smhd]){1,3})\)")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_POD_ROW = re.compile(
    r"(?:[a-z][a-z0-9-]* +)?(?:pod/)?(?P<pod>[a-z0-9][a-z0-9.-]*) +(?P<ready>\d+)/\d+ +"
    r"(?:Init:)?(?P<status>[A-Z][\w/]+) +(?P<n>\d+) "
)
_STATE = re.compile(r"\s*(?:Last )?State:\s+(Terminated|Waiting)\s*$")
_FAILED_POD = re.compile(r"\s*Status:\s+Failed\s*$")
_FIELD = re.compile(r"\s*([A-Za-z][\w ./-]{0,30}):\s*+((?:.*\S)?)\s*$")
_STATE_END = re.compile(r"\s*(?:Last State|State|Ready|IP|Events):")
_CONTAINER_END = re.compile(r"\s*(?:Container ID|Conditions|Containers|Name):")
_RESTATED_FIELD = re.compile(r"\s*(?:Reason|Exit Code|Message):")
_MOST_LINES = QUIET


def restate(line: Line, nearby: Callable[[int], str]) -> None:
    text = line.text
    if ("Warning" in text or "Normal" in text) and (event := _EVENT.match(text)):
        _restate_event(line, event, nearby)
    elif ":" in text[:40] and (_STATE.match(text) or _FAILED_POD.match(text)):
        _restate_state(line, nearby)
    elif _RESTATED_FIELD.match(text):
        if any(_STATE.match(above) or _FAILED_POD.match(above) for above in map(nearby, (-1, -2, -3))):
            line.text = ""
    elif "/" in text[:330] and (row := _POD_ROW.match(text)):
        line.scope = row["pod"]
        # Between two crashes, a pod is listed as running.
        ready = row["ready"] if row["status"] == "Running" else None
        _say(line, statement("Pod status", reason=row["status"], ready=ready, restarts=row["n"]))


def _say(line: Line, text: str) -> None:
    line.text, line.from_kubernetes, line.begins = text, True, True


def _restate_event(line: Line, event: re.Match[str], nearby: Callable[[int], str]) -> None:
    if event["total"]:
        # Each update of an Event is the next line of its run, and adds only the rise in its count.
        before = _EVENT.match(nearby(-1))
        line.weight = max(0, int(event["total"]) - int((before and before["total"]) or 0))
    else:
        line.weight = int(event["times"] or event["times_before"] or 1)
        if span := _OVER.search(line.text, 0, event.start("message")):
            line.lasted = sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"(\d+)(\D)", span[1]))
    line.level = ERROR if event["type"] == "Warning" else INFO
    line.scope = event["object"] or line.scope
    _say(line, f"{event['reason']}: {event['message']}")


def _restate_state(line: Line, nearby: Callable[[int], str]) -> None:
    state = _fields(map(nearby, range(1, _MOST_LINES)), _STATE_END)
    if not (found := _STATE.match(line.text)):
        _say(line, statement("Pod status", reason=state.get("Reason"), message=state.get("Message")))
        return
    above = [nearby(-step) for step in range(1, _MOST_LINES)]
    # A container's name stands alone, above its id or its image.
    names = (found_name[1] for text in above if (found_name := re.match(r"\s*([a-z0-9-]+):\s*$", text)))
    subject = f"Container {next(names, 'main')} {found[1].lower()}"
    if found[1] == "Waiting":
        _say(line, statement(subject, reason=state.get("Reason"), message=state.get("Message")))
        return
    below = [nearby(step) for step in range(1, _MOST_LINES)]
    limits = next((index for index, text in enumerate(below) if text.strip() == "Limits:"), len(below))
    text = statement(
        subject,
        reason=state.get("Reason"),
        exit_code=state.get("Exit Code"),
        memory_limit=_fields(below[limits:], re.compile(r"\s*(?:Requests|Environment):")).get("memory"),
        image=_fields(above, _CONTAINER_END).get("Image"),
        restarts=_fields(below, _CONTAINER_END).get("Restart Count"),
        message=state.get("Message"),
    )
    _say(line, f"{text} finished={state['Finished']}" if "Finished" in state else text)


def _fields(lines: Iterable[str], end: re.Pattern[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for text in lines:
        if end.match(text):
            break
        if found := _FIELD.match(text):
            fields.setdefault(found[1], found[2])
    return fields
