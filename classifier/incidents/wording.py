"""Says conditions, counts and spans in words, for the terminal, the dashboard and alerts alike."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Protocol

from classifier.incidents.incident import OVER, Condition, Impact, Incident, Verdict

PATTERN_NAMES = {"crash_loop": "crash loop", "retry_storm": "retry storm"}
# Their one failure is dated when it became overdue, which is some time after the trouble began.
_FOUND_LATE = ("server.hung", "server.start-stalled")
_OLD_ON_ARRIVAL = timedelta(hours=1)
_MINUTE = timedelta(minutes=1)
# A collector stamps a log that it reads in one go with nearly one time, which says nothing of its pace.
_AT_ONCE = timedelta(seconds=1)


class Headline(NamedTuple):
    """Condition and impact, in parts so that a page can show the time in its reader's zone. Any may be empty."""

    state: str = ""
    at: datetime | None = None
    dated: bool = False
    """The time of day alone would mislead."""
    share: str = ""
    """How much of a group is in this state."""
    impact: str = ""

    def __str__(self) -> str:
        at = f"at {self.at.astimezone(UTC):{'%Y-%m-%d ' if self.dated else ''}%H:%M} UTC" if self.at else ""
        return ": ".join(filter(None, [" ".join(filter(None, [self.state, at, self.share])), self.impact]))

    def of_group(self, alike: int, workloads: int) -> "Headline":
        """Takes how many workloads share this, the worst condition. One's impact would not speak for several."""
        if workloads < 2:
            return self
        if not self.state:
            return Headline()
        share = f"in all {workloads:,} workloads" if alike >= workloads else f"in {alike:,} of {workloads:,} workloads"
        return self._replace(share=share, impact=self.impact if alike == 1 else "")


def headline(incident: Incident, now: datetime | None = None) -> Headline:
    """Gives, say, "Down for 12 min: 0 of 4 pods ready". With no `now`, as for a file, it counts to the last failure."""
    condition, impact = incident.condition, _impact(incident.impact, incident.condition)
    if condition == "down":
        return Headline(f"Down{_for_how_long(incident, now)}", impact=impact)
    if condition == "recovered" and (at := incident.recovered_at):
        today = now or incident.last_seen or at
        return Headline("Recovered", at, at.astimezone(UTC).date() != today.astimezone(UTC).date(), impact=impact)
    return Headline((condition or "").capitalize(), impact=impact)


def stored_headline(incident: Incident, status: str, created_at: datetime, now: datetime) -> Headline:
    """On a server, time runs on only for what is still followed: not for an old log, nor for what is resolved."""
    if incident.condition in OVER:
        return headline(incident, now)
    if status in ("resolved", "retracted"):
        # Its pods' state is of now, and would not fit the past tense.
        state = headline(incident).state
        return Headline(state and f"Was {state.lower()}", impact=_requests(incident.impact, incident.condition))
    was_old = incident.last_seen and created_at - incident.last_seen > _OLD_ON_ARRIVAL
    is_file = any(line.line for line in incident.evidence)
    is_followed = incident.impact.pods_ready is not None or not (was_old or is_file)
    return headline(incident, now if is_followed else None)


def _for_how_long(incident: Incident, now: datetime | None) -> str:
    if not incident.episodes:
        return ""
    episode, is_late = incident.episodes[-1], incident.cause.id in _FOUND_LATE
    since = min([episode.start, *(line.time for line in incident.evidence if is_late and line.time)])
    # A node's clock may be ahead of ours.
    span = max(episode.end, now or episode.end) - since
    if span < _MINUTE:
        return ""
    return f" for {'over ' if is_late else ''}{duration(span // _MINUTE * _MINUTE)}"


def _impact(impact: Impact, condition: Condition | None) -> str:
    if condition == "gone":
        return "its pods were deleted"
    if condition == "recovered":
        return f"{plural(impact.pods_ready, 'pod')} ready" if impact.pods_ready else _requests(impact, condition)
    pods, requests = _pods(impact, condition), _requests(impact, condition)
    if not pods and not requests and (impact.pods_failing or 0) > 1:
        return f"{impact.pods_failing:,} pods affected"
    return ", ".join(filter(None, [pods, requests]))


def _pods(impact: Impact, condition: Condition | None) -> str:
    """Leaves out what would seem to deny the condition: a hung server's pod is ready, and a degraded one serves."""
    failing, total, ready = impact.pods_failing or 0, impact.pods_total or 0, impact.pods_ready
    if not total:
        return ""
    of_all = f"of {plural(total, 'pod')}"
    if condition == "down":
        if ready == 0:
            return f"0 {of_all} ready"
        if failing >= total > 1:
            return f"{failing:,} {of_all} failing"
        return f"{plural(failing, 'pod')} failing" if failing else ""
    if ready is not None and ready < total and (ready or not condition):
        return f"{ready:,} {of_all} ready"
    return f"{failing:,} {of_all} {'failing' if condition else 'affected'}" if 0 < failing < total else ""


def _requests(impact: Impact, condition: Condition | None) -> str:
    failed, total = impact.requests_failed or 0, impact.requests_total or 0
    if not failed:
        return ""
    verb = "had failed" if condition in OVER else "failed"
    # The counts cover the whole episode, in which the condition may have been another.
    misleads = failed < total if condition == "down" else failed == total and condition == "degraded"
    if misleads or failed > total or total == 1:
        return f"{plural(failed, 'request')} {verb}"
    return f"{failed:,} of {plural(total, 'request')} {verb}"


def caveat(verdict: Verdict) -> str:
    """Gives what follows a cause's id when it is less sure than a known wording."""
    if verdict.by == "model":
        return f" (a guess, {verdict.confidence:.0%} sure)"
    return " (by where it was raised, not by its wording)" if verdict.by_place else ""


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
    """Gives the mean time between the failures of the latest episode."""
    episode = incident.episodes[-1] if incident.episodes else None
    if not episode or episode.count < 2 or episode.end - episode.start < _AT_ONCE:
        return None
    return (episode.end - episode.start) / (episode.count - 1)


def rate(between: timedelta) -> str:
    """Gives, say, "12 an hour"."""
    seconds = between.total_seconds()
    unit, size = ("a second", 1) if seconds <= 1 else ("a minute", 60) if seconds <= 60 else ("an hour", 3600)
    return f"{round(size / seconds, 1):,g} {unit}"


def frequency(incident: Incident) -> str:
    """Gives, say, "27 failures in 2 h 10 min, one every 5 min"."""
    text = plural(incident.count, "failure")
    if incident.first_seen and incident.last_seen and incident.count > 1:
        span = incident.last_seen - incident.first_seen
        text += " at once" if span < _AT_ONCE else f" in {duration(span)}"
    if incident.pattern in PATTERN_NAMES and (between := period(incident)):
        pace = rate(between) if between < _AT_ONCE else f"one every {duration(between)}"
        text += f", lately {pace}" if incident.episodes[1:] else f", {pace}"
    return text


class Placed(Protocol):
    cluster: str
    namespace: str | None
    workload: str


def place(incident: Placed) -> str:
    name = f"{incident.namespace}/{incident.workload}" if incident.namespace else incident.workload
    return name if incident.cluster == "default" else f"{name} in {incident.cluster}"
