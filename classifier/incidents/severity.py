"""Judges an incident's latest episode: its pattern, and how much it hurt."""

from collections import Counter

from classifier.catalog import Catalog, Cause
from classifier.failures.depth import is_error_line, is_specific
from classifier.incidents.condition import Health, served_nothing, was_refused
from classifier.incidents.incident import Pattern, Severity
from classifier.incidents.share import is_stray
from classifier.records import EpisodeRecord, Victim
from classifier.starts.life import Life, Wait
from classifier.starts.stalls import HUNG, last_progress
from ingest.timestamps import MINUTE

CRASH_LOOP_DEATHS = 3
STORM_FAILURES = 5
# For a pod that had been ready. One that is starting, or waits for a node, gets the clock's `stalled_after`.
_PROBE_GRACE = 2 * MINUTE


def pattern_of(episode: EpisodeRecord, cause: Cause | None) -> Pattern:
    deaths: Counter[str] = Counter()
    for victim in episode.victims:
        deaths[victim.pod] += victim.deaths
    if max(deaths.values()) >= CRASH_LOOP_DEATHS:
        return "crash_loop"
    if cause and cause.outbound and episode.count >= STORM_FAILURES:
        return "retry_storm"
    return "repeated" if episode.count > 1 else "single"


def severity_of(episode: EpisodeRecord, pattern: Pattern, health: Health, life: Life, catalog: Catalog) -> Severity:
    sample = episode.lead.sample
    cause = catalog.causes.get(sample.cause)
    if _is_excused(episode, cause) or _is_within_grace(episode, health, life):
        return "warning"
    if is_stray(episode) and health.condition != "down":
        return "warning"
    if pattern == "crash_loop" or sample.cause == HUNG:
        return "critical"
    if episode.crashes or (cause and cause.impact == "down"):
        return "error" if episode.others_served and health.condition != "down" else "critical"
    if _is_routine(episode, catalog) and not (pattern == "retry_storm" and is_specific(sample.depth)):
        return "warning"
    if served_nothing(episode) or health.condition == "down":
        return "critical"
    if pattern == "retry_storm" or episode.has_stack or episode.requests.failed >= STORM_FAILURES:
        return "error"
    was_survived = (cause.outbound and not is_specific(sample.depth)) if cause else is_error_line(sample.depth)
    return "warning" if was_survived else "error"


def _is_excused(episode: EpisodeRecord, cause: Cause | None) -> bool:
    if episode.crashes:
        return episode.count == episode.idle == 1
    # On a busy server, another request's answer may come between a failure and its own.
    return 2 * episode.excused > episode.count or bool(cause and cause.impact == "client") or was_refused(episode)


def _is_routine(episode: EpisodeRecord, catalog: Catalog) -> bool:
    names = (episode.lead.origin.workload, episode.lead.run.container)
    return episode.lead.sample.routine or any(map(catalog.routine_workloads.search, names))


def _is_within_grace(episode: EpisodeRecord, health: Health, life: Life) -> bool:
    """A failing probe, or a wait for a node that is on its way, is part of an ordinary day if it does not go on."""
    until = episode.lead.sample.until
    if not until or episode.crashes:
        return False
    for victim in episode.victims:
        if (end := _end_of_grace(victim, episode, life)) is None:
            return False
        waits = victim in health.failing and (until == "scheduled" or life.pods.readiness(victim.pod) == "unready")
        time = life.clock.now if waits and episode.start else victim.last.time
        if _has_hurt(victim, episode, life) and time >= end:
            return False
        if waits and episode.start and time < end:
            life.waits.append(Wait(victim.pod, end, end - time))
    return True


def _end_of_grace(victim: Victim, episode: EpisodeRecord, life: Life) -> int | None:
    """Gives None if there is no grace, as no node is coming. An episode with no time begins at 0."""
    patience, pod = life.clock.stalled_after, victim.pod
    began = episode.start - episode.lasted
    if episode.lead.sample.until == "scheduled":
        node_is_coming = any("node_coming" in mark.facts for mark in life.pods.marks(pod))
        return began + patience if node_is_coming else None
    began = max(began, life.pods.created(pod, victim.last.time) if episode.start else began)
    starts = life.starts_by_pod.get(pod, [])
    start = max(starts, key=lambda each: each.began.time, default=None)
    if life.pods.had_been_ready(pod, episode.start) and not (start and start.is_under_way):
        return began + min(patience, _PROBE_GRACE)
    progress = last_progress(start) if start and start.is_under_way and episode.start else None
    # A start that stalls is reported as that, a little before its probes would be.
    return max(began + patience, progress.time + patience + min(patience, MINUTE) if progress else began)


def _has_hurt(victim: Victim, episode: EpisodeRecord, life: Life) -> bool:
    """Probes that fail now and then, and never often enough in a row to take the pod out of service, do not."""
    return (
        episode.lead.sample.until == "scheduled"
        or life.pods.readiness(victim.pod, victim.last.time + MINUTE) != "ready"
    )
