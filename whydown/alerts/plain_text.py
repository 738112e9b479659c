"""Words an alert for people, so that no chat or mail program acts on what a log said."""

import re

from whydown.alerts.alert import Alert
from whydown.alerts.describing import shorten

_BREAK = "\u200b"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Just after the start of a tag or Slack control, a mention, a Markdown link, an entity or an address.
_TRIGGER = re.compile(r"(?<=<)(?=\S)|(?<=@)(?=\S)|(?<=\])(?=[(\[:])|(?<=&)(?=#?\w+;)|(?<=:)(?=//)|(?<=\bwww)(?=\.)")
_MENTION = re.compile(r"(?<=(?<!\w)@)(?=\w)|(?<=@)(?=(?:everyone|here|channel|all|room)\b)", re.IGNORECASE)
_NOT_IN_HEADINGS = re.compile(r"[<>*\[\]|~\\]|__")
_FENCE = re.compile(r"^ *```.*\n?", re.MULTILINE)
_LONGEST_HEADING = 240


def defuse(text: str) -> str:
    """Gives one line that reads the same: zero-width spaces break up its markup, and backticks become quotes."""
    return _TRIGGER.sub(_BREAK, _CONTROL.sub(" ", text).replace("`", "'"))


def heading(alert: Alert) -> str:
    """Few services escape a heading, so it holds no markup at all."""
    event = "ended" if alert.ended_at else f"{alert.event}, {alert.severity}"
    state = alert.kind if alert.kind in ("digest", "test") else event
    workloads = {(each.namespace, each.workload) for each in alert.incidents}
    place = f" ({len(workloads)} workloads)" if len(workloads) > 1 else f" ({alert.workload})" if alert.workload else ""
    lead = f"{alert.headline}. " if alert.headline else ""
    text = f"{lead}{state.capitalize()}: {shorten(alert.title, 90)}{place}"
    return shorten(defuse(" ".join(_NOT_IN_HEADINGS.sub(" ", text).split())), _LONGEST_HEADING)


def fix(alert: Alert) -> str:
    """A remedy is made to be pasted, and the catalog has already made its facts inert, but for mentions."""
    return _MENTION.sub(_BREAK, _FENCE.sub("", alert.remedy)).strip()


def details(alert: Alert) -> str:
    """Gives what follows the link. What matters most comes first, as services cut long messages short."""
    parts = [defuse(alert.summary)]
    if alert.alerts:
        lines = [heading(each) for each in alert.alerts]
        rest = alert.count - len(lines)
        parts.append("\n".join([*lines, f"and {rest:,} more"] if rest else lines))
    if alert.cause:
        parts[0] += f"\nCause: {defuse(shorten(alert.title, 300))} ({alert.cause})"
    if alert.evidence and not alert.ended_at:
        parts.append("\n".join(["Evidence:", *map(defuse, alert.evidence)]))
    if alert.remedy and not alert.ended_at:
        parts.append(f"Fix:\n{fix(alert)}")
    return "\n\n".join(parts)
