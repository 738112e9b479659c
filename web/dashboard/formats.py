"""The templates' filters."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Literal

from markupsafe import Markup, escape

from classifier.incidents import wording
from classifier.incidents.incident import Incident, StackFrame
from ingest.colours import TERMINAL_COLOUR
from store.access.tokens import Caller
from store.incidents.stored import StoredIncident

_LINE_CHARS = 4000
_BEFORE_HIT = 200
_NEW_FOR = timedelta(days=1)
_COLOUR = re.compile(TERMINAL_COLOUR)
# Controls that would hide text, or reorder what stands beside it.
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")
_FORMS = {"full": "%b %d, %H:%M:%S UTC", "minute": "%b %d, %H:%M UTC", "clock": "%b %d, %H:%M:%S", "time": "%H:%M UTC"}
_TONES = {"down": "critical", "degraded": "error", "recovered": "good"}


def when(moment: datetime | None, form: Literal["ago", "full", "minute", "clock", "time"] = "full") -> Markup:
    """Written in UTC, which times.js turns into local time."""
    if not moment:
        return Markup("no time")
    moment = moment.astimezone(UTC)
    text = _ago(moment) if form == "ago" else moment.strftime(_FORMS[form])
    exact = moment.isoformat(timespec="milliseconds")
    # No part of it is a user's text, and a page has hundreds, so nothing is escaped.
    return Markup(f'<time datetime="{exact}" data-form="{form}" title="{exact[:10]} {exact[11:19]} UTC">{text}</time>')


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if count := int(abs(seconds) // size):
            return f"{count} {unit} ago" if seconds > 0 else f"in {count} {unit}"
    return "just now"


def headline(incident: Incident) -> wording.Headline:
    if isinstance(incident, StoredIncident):
        return wording.stored_headline(incident, incident.status, incident.created_at, datetime.now(UTC))
    return wording.headline(incident)


def tone(incident: Incident) -> str:
    """Gives the colour of its condition. What calls for nobody does not alarm."""
    is_past = isinstance(incident, StoredIncident) and incident.status in ("resolved", "retracted")
    if incident.condition != "recovered" and (is_past or incident.severity == "warning"):
        return "warning"
    return _TONES.get(incident.condition or "", "warning")


def compact(count: int) -> str:
    for suffix, size in (("B", 10**9), ("M", 10**6), ("k", 10**3)):
        if count >= max(size, 10_000):
            return f"{count * 10 // size / 10:g}{suffix}"
    return f"{count:,}"


def log_text(text: str, terms: Sequence[str] = ()) -> Markup:
    """Shows a line as a terminal would, with what was searched for marked. A huge one is cut around its first hit."""
    whole = _COLOUR.sub("", text).rstrip("\r")
    sought = re.compile(f"({'|'.join(map(re.escape, terms))})", re.IGNORECASE) if terms else None
    hit = sought and sought.search(whole)
    start = hit.start() - _BEFORE_HIT if hit and hit.end() > _LINE_CHARS else 0
    shown = _INVISIBLE.sub("\ufffd", whole[start : start + _LINE_CHARS])
    parts = sought.split(shown) if sought else [shown]
    html = Markup().join(
        Markup("<mark>{}</mark>").format(part) if n % 2 else escape(part) for n, part in enumerate(parts)
    )
    if start:
        html = Markup('<span class="quiet">{:,} characters … </span>').format(start) + html
    if (more := len(whole) - start - _LINE_CHARS) > 0:
        html += Markup('<span class="quiet"> … {:,} more characters</span>').format(more)
    return html


def limits(caller: Caller) -> str:
    """Names the namespaces and the cluster that the caller's token is limited to."""
    scope = caller.scope
    return " in ".join(filter(None, [", ".join(scope.namespaces), scope.cluster and f"cluster {scope.cluster}"]))


def within(caller: Caller) -> str:
    return f" in {limits(caller)}" if limits(caller) else ""


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.?])\s+(?=[A-Z`])", text, maxsplit=1)[0]


def frame_runs(frames: list[StackFrame]) -> list[tuple[bool, list[StackFrame]]]:
    """Gives neighbouring frames together, and whether to fold them. The frame that raised is never folded."""
    folded = groupby(enumerate(frames, 1), lambda pair: pair[1].library and pair[0] < len(frames))
    return [(fold, [frame for _, frame in run]) for fold, run in folded]


def sentence(text: str) -> str:
    """Errors are worded for a terminal, with no capital and no full stop."""
    return text[:1].upper() + text[1:].removesuffix(".") + "."


def is_new(incident: StoredIncident) -> bool:
    return incident.status == "open" and (incident.first_seen or incident.created_at) > datetime.now(UTC) - _NEW_FOR
