"""Says what changed in words, for the terminal, the dashboard and alerts alike."""

from datetime import UTC

from classifier.incidents.incident import Change, Comparison, Incident
from classifier.incidents.wording import plural

_MOST_IN_BRIEF = 3
_COMPARED = {"pod": "the pod", "banner": "the versions and settings that it logs"}


def verdict(incident: Incident) -> str:
    """Gives a sentence, which the changes follow if there are any."""
    if not (comparison := incident.comparison):
        return "Nothing to compare with: no healthy start is known."
    if incident.changes is None:
        return f"Not known: no version or setting can be compared with {_others(comparison)}."
    if incident.changes:
        return f"Compared with {_others(comparison)}:"
    if comparison.healthy_start and comparison.healthy_start.same_start:
        return f"Nothing changed: it had worked as it is since it started{_when(comparison)}."
    places = " or ".join(_COMPARED[each] for each in comparison.compared)
    return f"Nothing changed in {places}, compared with {_others(comparison)}."


def in_brief(incident: Incident) -> list[str]:
    """Gives a few lines for an alert, or none if there was nothing to compare with."""
    if incident.changes is None:
        return []
    rest = incident.changes[_MOST_IN_BRIEF:]
    lines = [*map(as_line, incident.changes[:_MOST_IN_BRIEF]), *([f"and {len(rest):,} more"] if rest else [])]
    return lines or [verdict(incident)]


def as_line(change: Change) -> str:
    before, after = change.before or "none", change.after or "none"
    if change.against == "siblings":
        return f"{change.what}: {after} (healthy pods: {before})"
    return f"{change.what}: {before} → {after}"


def of_its_log(comparison: Comparison | None) -> list[tuple[str, list[str]]]:
    """Gives sentences, each with the lines of a log that follow it."""
    if not comparison:
        return []
    told = [("Logged by this start, and by no healthy one:", comparison.new_lines)] if comparison.new_lines else []
    if step := comparison.step_not_reached:
        line = comparison.line_not_reached
        sentence = f"It never got as far as {step}."
        told.append((f"{sentence} A healthy start goes on with:", [line]) if line else (sentence, []))
    return told


def _others(comparison: Comparison) -> str:
    others, start = [], comparison.healthy_start
    if start and not start.same_start:
        details = f"{start.pod or start.source or ''}{_when(comparison)}".strip()
        others.append("the last healthy start" + (f" ({details})" if details else ""))
    if comparison.siblings:
        others.append(f"{plural(len(comparison.siblings), 'healthy pod')} beside it")
    return " and ".join(others)


def _when(comparison: Comparison) -> str:
    began = comparison.healthy_start and comparison.healthy_start.began
    return f" at {began.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if began else ""
