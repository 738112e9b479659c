"""Makes an incident of each course, and says in which order to read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from classifier.catalog import Catalog
from classifier.failures.depth import SPECIFIC_CAUSE, confidence, is_symptom, names_a_cause
from classifier.failures.overflow import OVERFLOW, describe_overflow
from classifier.incidents import nodes, place
from classifier.incidents.condition import Health, health_of, impact_of
from classifier.incidents.explain import as_title, explain, in_library, name_cause, unknown_remedy
from classifier.incidents.incident import (
    CONDITIONS,
    OVER,
    SEVERITIES,
    UNKNOWN,
    Episode,
    EvidenceLine,
    Incident,
    StackFrame,
    TracedException,
    Verdict,
)
from classifier.incidents.severity import pattern_of, severity_of
from classifier.records import Course, EpisodeRecord, Lead, Sample
from classifier.starts.life import Life
from ingest.chunk import workload_of
from ingest.timestamps import MINUTE, to_datetime


@dataclass
class Case:
    """An incident, and what it was made of."""

    incident: Incident
    course: Course

    @property
    def lead(self) -> Lead:
        return self.course.latest.lead

    @property
    def sample(self) -> Sample:
        return self.lead.sample


def cases_of(courses: Mapping[str, Course], life: Life, catalog: Catalog) -> list[Case]:
    confirmed = {fingerprint: course for fingerprint, course in courses.items() if course.confirmed}
    episodes = [course.latest for course in confirmed.values()]
    cases = []
    for fingerprint, course in confirmed.items():
        health = health_of(course.latest, life)
        if health.condition == "down" and _was_overtaken(course.latest, episodes, life):
            health = health._replace(condition=None)
        incident = _incident(fingerprint, course, health, life, catalog)
        alone = not any(_at_the_same_time(course.latest, other) for other in episodes)
        incident.impact = impact_of(course.latest, health, catalog.causes.get(incident.cause.id), life, alone=alone)
        cases.append(Case(incident, course))
    return cases


def reading_order(found: Case, *, alone: bool = False) -> tuple[object, ...]:
    """Sorts what still hurts to the top, and there a named cause before what may be its fallout.

    A crash loop that is `alone` in its workload is the fallout of nothing.
    """
    incident, sample = found.incident, found.sample
    depth = (
        SPECIFIC_CAUSE if alone and incident.pattern == "crash_loop" and not sample.from_kubernetes else sample.depth
    )
    is_warning = incident.severity == "warning"
    # Whoever pastes kubectl's table of pods with a log knows that they crash. Even a warning may say why.
    is_pasted_row = sample.from_kubernetes and not sample.time and is_symptom(depth) and not is_warning
    # A bare symptom of being down, such as a back-off, comes after whatever may explain it.
    condition = None if is_symptom(depth) and incident.condition not in OVER else incident.condition
    return (
        is_warning or is_pasted_row,
        is_warning and (sample.routine or not (names_a_cause(depth) or incident.cause.by_place)),
        is_pasted_row,
        CONDITIONS.index(condition),
        is_symptom(depth),
        not names_a_cause(depth),
        SEVERITIES.index(incident.severity),
        -incident.count,
        sample.precedence,
    )


def _at_the_same_time(one: EpisodeRecord, other: EpisodeRecord) -> bool:
    return other is not one and other.start <= one.end + MINUTE and one.start <= other.end + MINUTE


def _was_overtaken(episode: EpisodeRecord, episodes: list[EpisodeRecord], life: Life) -> bool:
    """Each victim started again and died of something else, so the log does not say whether this is mended."""
    later = [
        victim
        for other in episodes
        if other is not episode and not is_symptom(other.lead.sample.depth) and other.lead.model == episode.lead.model
        for victim in other.victims
        if victim.deaths and other.start > episode.end
    ]
    for victim in episode.victims:
        restart = next(life.signs("began", victim.pod, victim.container).after(victim.last), None)
        if not restart or not any(other.pod == victim.pod and other.last.is_after(restart.moment) for other in later):
            return False
    return True


def _incident(fingerprint: str, course: Course, health: Health, life: Life, catalog: Catalog) -> Incident:
    episode, lead, sample = course.latest, course.latest.lead, course.latest.lead.sample
    cause = catalog.causes.get(sample.cause)
    pattern = pattern_of(episode, cause)
    severity = severity_of(episode, pattern, health, life, catalog)
    incident = Incident(
        fingerprint=fingerprint,
        title=as_title(sample.message or sample.evidence[0].text),
        cause=Verdict(sample.cause, "rule", 0.0 if sample.cause == UNKNOWN else confidence(sample.depth)),
        severity=severity,
        pattern=pattern,
        count=course.count,
        first_seen=_moment(course.first),
        last_seen=_moment(episode.end),
        cluster=lead.run.cluster,
        namespace=workload_of(lead.run, lead.origin).namespace or None,
        workload=lead.origin.workload,
        runtime=lead.runtime or None,
        model=lead.model or None,
        facts={**lead.facts, **episode.collected},
        evidence=[EvidenceLine(e.source or None, e.line or None, _moment(e.time), e.text) for e in sample.evidence],
        symptoms=lead.symptoms,
        remedy="",
        meaning=None,
        docs=None,
        grouped_by=f"They are in one workload and share {sample.grouped_by}.",
        exceptions=[
            TracedException(
                link.text, [StackFrame(f.file, f.line or None, f.function, in_library(f)) for f in link.frames]
            )
            for link in sample.chain
        ],
        episodes=[Episode(to_datetime(start), to_datetime(end), count) for start, end, count in course.episodes],
        crashes=course.crashes,
        pods=course.names["pods"],
        containers=course.names["containers"],
        nodes=course.names["nodes"],
        images=course.names["images"],
        # What calls for nobody takes nothing down.
        condition=None if severity == "warning" and health.condition == "down" else health.condition,
        recovered_at=_moment(health.recovered_at),
    )
    if fingerprint == OVERFLOW:
        describe_overflow(incident, routine=sample.routine)
    elif cause:
        explain(incident, cause, lead)
    else:
        _describe_unknown_wording(incident, lead, catalog)
    if fingerprint == nodes.BAD_NODE:
        _describe_bad_node(incident, lead, catalog)
    return incident


def _describe_unknown_wording(incident: Incident, lead: Lead, catalog: Catalog) -> None:
    placing = place.place_of(lead)
    if placing.cause == UNKNOWN:
        incident.facts |= placing.facts
        incident.remedy = unknown_remedy(incident, lead)
        return
    own_words = incident.title
    incident.cause = Verdict(placing.cause, "rule", place.CONFIDENCE, by_place=True)
    incident.facts = dict(placing.facts)
    explain(incident, catalog.causes[placing.cause], lead)
    # The cause is only a kind of trouble. The message says which.
    incident.title = own_words


def _describe_bad_node(incident: Incident, lead: Lead, catalog: Catalog) -> None:
    incident.grouped_by = "They all say that this node's GPUs, or its device plugin, are in trouble."
    if nodes.is_rejection(lead.sample):
        name_cause(incident, lead, Verdict(nodes.CAUSE, "rule", incident.cause.confidence or 0.9), catalog)
    nodes.advise_cordon(incident)


def _moment(time: int) -> datetime | None:
    return to_datetime(time) if time else None
