"""Words an alert for people, so that no chat or mail program acts on what a log said."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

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
_BRIEF_LINE = 200
# A sentence and its command, such as the one that undoes a rollout. They matter more than the evidence.
_HEAD_OF_FIX = 2


def defuse(text: str) -> str:
    """Gives one line that reads the same: zero-width spaces break up its markup, and backticks become quotes."""
    return _TRIGGER.sub(_BREAK, _CONTROL.sub(" ", text).replace("`", "'"))


def size(text: str) -> int:
    """Most services count as JavaScript and Java do, in which an emoji is two characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def heading(alert: Alert, most: int = _LONGEST_HEADING) -> str:
    """Few services escape a heading, so it holds no markup at all. A short one does without the headline."""
    event = "ended" if alert.ended_at else f"{alert.event}, {alert.severity}"
    state = alert.kind if alert.kind in ("digest", "test") else event
    plain = f"{state.capitalize()}: {shorten(alert.title, 90)}{_place(alert)}"
    texts = [f"{alert.headline}. {plain}", plain] if alert.headline else [plain]
    headings = (defuse(" ".join(_NOT_IN_HEADINGS.sub(" ", text).split())) for text in texts)
    return _first_that_fits(headings, lambda text: size(text) <= min(most, _LONGEST_HEADING))


def _place(alert: Alert) -> str:
    if alert.fallout:
        return f" ({alert.workload} and {alert.fallout:,} more)"
    workloads = {(each.namespace, each.workload) for each in alert.incidents}
    return f" ({len(workloads)} workloads)" if len(workloads) > 1 else f" ({alert.workload})" if alert.workload else ""


def fix(alert: Alert) -> str:
    """A remedy is made to be pasted, and the catalog has already made its facts inert, but for mentions."""
    return _MENTION.sub(_BREAK, _FENCE.sub("", alert.remedy)).strip()


def details(alert: Alert, fits: Callable[[str], bool]) -> str:
    """Gives what follows the link, with as much as fits."""
    return _first_that_fits(_versions(alert), fits)


def _versions(alert: Alert) -> Iterator[str]:
    """Gives the longest first. The fix loses whole paragraphs, so that no command is left half there."""
    opening = defuse(alert.summary)
    if alert.cause:
        opening += f"\nCause: {defuse(shorten(alert.title, 300))} ({alert.cause})"
    for shown in range(len(alert.alerts), 0, -1):
        rest = [f"and {alert.count - shown:,} more"] if alert.count > shown else []
        yield "\n".join([opening, "", *map(heading, alert.alerts[:shown]), *rest])
    if not alert.ended_at and not alert.alerts:
        changed, evidence = list(map(defuse, alert.what_changed)), list(map(defuse, alert.evidence))
        paragraphs = fix(alert).split("\n\n") if alert.remedy else []
        yield _joined(opening, changed, evidence, paragraphs)
        changed, evidence = ([shorten(line, _BRIEF_LINE) for line in lines] for lines in (changed[:2], evidence[-2:]))
        for shown in range(len(paragraphs), -1, -1):
            kept = [*paragraphs[:shown], "More is at the link."] if paragraphs[shown:] else paragraphs
            yield _joined(opening, changed, evidence, kept)
            if shown <= _HEAD_OF_FIX:
                yield _joined(opening, [], [], kept)
    yield opening


def _joined(opening: str, changed: Sequence[str], evidence: Sequence[str], paragraphs: Sequence[str]) -> str:
    sections = {"What changed": "\n".join(changed), "Evidence": "\n".join(evidence), "Fix": "\n\n".join(paragraphs)}
    return "\n\n".join([opening, *(f"{name}:\n{text}" for name, text in sections.items() if text)])


def _first_that_fits(texts: Iterable[str], fits: Callable[[str], bool]) -> str:
    """If none does, the last is cut short."""
    text = ""
    for text in texts:
        if fits(text):
            return text
    length = bisect_left(range(1, len(text)), True, key=lambda length: not fits(shorten(text, length)))
    return shorten(text, length) if length else ""
