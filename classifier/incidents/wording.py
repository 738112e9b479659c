"""Says counts and spans in words, for the terminal, the dashboard and alerts alike."""

from datetime import timedelta

from classifier.incidents.incident import Incident

PATTERN_NAMES = {"crash_loop": "crash loop", "retry_storm": "retry storm"}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(span: timedelta) -> str:
    seconds = span.total_seconds()
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    for unit, size, smaller, smaller_size in (("d", 86400, "h", 3600), ("h", 3600, "min", 60), ("min", 60, "s", 1)):
        if seconds >= size:
            rest = int(seconds % size // smaller_size)
            return f"{int(seconds // size)} {unit}" + (f" {rest} {smaller}" if rest else "")
    return f"{seconds:.0f} s"


def period(incident: Incident) -> timedelta | None:
    """Gives the mean time between the failures of the latest episode that has several."""
    episode = next((episode for episode in reversed(incident.episodes) if episode.count > 1), None)
    return (episode.end - episode.start) / (episode.count - 1) if episode and episode.end > episode.start else None


def frequency(incident: Incident) -> str:
    """Gives, say, "27 failures in 2 h 10 min, one every 5 min"."""
    text = plural(incident.count, "failure")
    if incident.first_seen and incident.last_seen and incident.last_seen > incident.first_seen:
        text += f" in {duration(incident.last_seen - incident.first_seen)}"
    if incident.pattern in PATTERN_NAMES and (between := period(incident)):
        text += f", one every {duration(between)}"
    return text


def place(incident: Incident) -> str:
    name = f"{incident.namespace}/{incident.workload}" if incident.namespace else incident.workload
    return name if incident.cluster == "default" else f"{name} in {incident.cluster}"
