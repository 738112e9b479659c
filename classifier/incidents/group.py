"""Step 8: groups a workload's tallies into incidents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce

from classifier.catalog import Catalog, Cause
from classifier.failures.depth import (
    SPECIFIC_CAUSE,
    confidence,
    is_error_line,
    is_specific,
    is_symptom,
    names_a_cause,
)
from classifier.failures.evidence import MOST_SYMPTOMS
from classifier.failures.facts import complete_facts
from classifier.failures.fingerprint_v1 import mask_ids
from classifier.failures.overflow import OVERFLOW, admit, describe_overflow
from classifier.incidents import nodes
from classifier.incidents.explain import as_title, explain, in_library, name_cause, unknown_remedy
from classifier.incidents.incident import (
    SEVERITIES,
    Episode,
    EvidenceLine,
    Incident,
    Pattern,
    Severity,
    StackFrame,
    TracedException,
    Verdict,
)
from classifier.incidents.settle import Entry, settle
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, Mark, Role, Sample, merge_collected
from classifier.starts.pods import Pods
from ingest.chunk import workload_of
from ingest.timestamps import to_datetime

CRASH_LOOP_DEATHS = 3
STORM_FAILURES = 5
_MOST_LISTED = 100


@dataclass
class Case:
    """An incident, and what it was made of."""

    incident: Incident
    entries: list[Entry]
    seen: int
    """When it last failed, for triage. Pods of a superseded revision do not count."""

    @property
    def sample(self) -> Sample:
        return self.entries[0].tally.sample


def group(summaries: Sequence[RunSummary], catalog: Catalog, merged: Mapping[str, str]) -> list[Case]:
    """Takes all the runs of one workload. `merged` maps a fingerprint to the one whose incident it shares."""
    by_fingerprint: defaultdict[str, list[Entry]] = defaultdict(list)
    settled = [entry for entry in settle(summaries, catalog) if not nodes.is_applications_fault(entry)]
    admitted = set[str]()
    for entry in sorted(settled, key=lambda entry: (entry.tally.first, entry.tally.sample.position)):
        admit(entry.tally.fingerprint, entry.tally.sample, admitted)
    for entry in settled:
        fingerprint = entry.tally.fingerprint if entry.tally.fingerprint in admitted else OVERFLOW
        fingerprint = nodes.BAD_NODE if nodes.blames_node(entry) else fingerprint
        by_fingerprint[merged.get(fingerprint, fingerprint)].append(entry)
    cases = []
    pods = Pods(summaries)
    for fingerprint, entries in by_fingerprint.items():
        entries.sort(key=lambda entry: (entry.tally.fingerprint != fingerprint, entry.tally.role))
        if fingerprint == nodes.BAD_NODE:
            cases.append(_bad_node(nodes.most_telling_first(entries), pods, catalog))
        elif any(entry.tally.role is not Role.TENTATIVE for entry in entries) or _is_burst(entries):
            current = [entry for entry in entries if not pods.is_superseded(entry.summary.run.pod)]
            seen = max((entry.tally.seen for entry in current), default=0)
            cases.append(Case(_incident(fingerprint, entries, pods, catalog), entries, seen))
    return cases


def reading_order(found: Case, *, alone: bool = False) -> tuple[object, ...]:
    """Sorts the incident to read first to the top: a named cause before what may be its fallout.

    A crash loop that is `alone` in its workload is the fallout of nothing.
    """
    incident, sample = found.incident, found.sample
    severity = SEVERITIES.index(incident.severity)
    minor = incident.severity == "warning" and (sample.routine or not names_a_cause(sample.depth))
    depth = (
        SPECIFIC_CAUSE if alone and incident.pattern == "crash_loop" and not sample.from_kubernetes else sample.depth
    )
    return minor, is_symptom(depth), not names_a_cause(depth), severity, -incident.count, sample.precedence


def _bad_node(entries: list[Entry], pods: Pods, catalog: Catalog) -> Case:
    incident = _incident(nodes.BAD_NODE, entries, pods, catalog)
    found = Case(incident, entries, max(entry.tally.seen for entry in entries))
    incident.grouped_by = "They all say that this node's GPUs, or its device plugin, are in trouble."
    signs = [*incident.symptoms, *(entry.tally.sample.evidence[-1].text[:300] for entry in entries[1:])]
    incident.symptoms = list({mask_ids(text): text for text in signs}.values())[: MOST_SYMPTOMS + 4]
    if nodes.is_rejection(found.sample):
        name_cause(incident, found.sample, Verdict(nodes.CAUSE, "rule", incident.cause.confidence or 0.9), catalog)
    elif cause := catalog.causes.get(incident.cause.id):
        explain(incident, cause, entries[0].summary.run)
    nodes.advise_cordon(incident)
    return found


def _incident(fingerprint: str, entries: list[Entry], pods: Pods, catalog: Catalog) -> Incident:
    summary, sample = entries[0].summary, entries[0].tally.sample
    cause = catalog.causes.get(sample.cause)
    absorbed = [other for entry in entries for other in entry.absorbed]
    involved = [entry.summary for entry in (*entries, *absorbed)]
    episodes = _episodes(entries)
    pattern = _pattern(entries, cause)
    marks = pods.marks(summary.run.pod)
    symptoms = [*sample.symptoms, *(other.tally.sample.evidence[-1].text[:300] for other in absorbed)]
    incident = Incident(
        fingerprint=fingerprint,
        title=as_title(sample.message or sample.evidence[0].text),
        cause=Verdict(sample.cause, "rule", _confidence(sample)),
        severity=_severity(entries, cause, pattern, catalog),
        pattern=pattern,
        count=sum(entry.tally.count for entry in entries),
        first_seen=episodes[0].start if episodes else None,
        last_seen=episodes[-1].end if episodes else None,
        cluster=summary.run.cluster,
        namespace=workload_of(summary.run, summary.origin).namespace or None,
        workload=summary.origin.workload,
        pods=_names(each.run.pod for each in involved),
        runtime=sample.runtime or min((mark.runtime for mark in marks if mark.runtime), default=None),
        model=sample.model or _only_model(sample, summary),
        facts=_facts(entries, absorbed, marks, catalog),
        evidence=[EvidenceLine(e.source or None, e.line or None, _moment(e.time), e.text) for e in sample.evidence],
        symptoms=list({mask_ids(text): text for text in symptoms}.values())[: MOST_SYMPTOMS + 4],
        remedy=unknown_remedy(sample),
        meaning=None,
        docs=None,
        grouped_by=f"They are in one workload and share {sample.grouped_by}.",
        exceptions=[
            TracedException(
                link.text, [StackFrame(*f[:1], f.line or None, f.function, in_library(f)) for f in link.frames]
            )
            for link in sample.chain
        ],
        episodes=episodes[-_MOST_LISTED:],
        crashes=sum(entry.fatal for entry in entries),
        containers=_names(each.run.container for each in involved),
        nodes=_names(each.origin.node or pods.node(each.run.pod) for each in involved),
        images=_names(each.origin.image for each in involved),
    )
    incident.rollout = pods.rollout({entry.summary.run.pod for entry in entries}, incident)
    if fingerprint == OVERFLOW:
        describe_overflow(incident, routine=sample.routine)
    elif cause:
        explain(incident, cause)
    return incident


def _episodes(entries: list[Entry]) -> list[Episode]:
    spans: list[list[int]] = []
    for tally in sorted((entry.tally for entry in entries if entry.tally.first), key=lambda tally: tally.first):
        if spans and tally.first - spans[-1][1] < EPISODE_GAP:
            spans[-1][1:] = max(spans[-1][1], tally.last), spans[-1][2] + tally.count
        else:
            spans.append([tally.first, tally.last, tally.count])
    return [Episode(to_datetime(start), to_datetime(end), count) for start, end, count in spans]


def _is_burst(entries: list[Entry]) -> bool:
    untimed = sum(entry.tally.count for entry in entries if not entry.tally.first)
    return max([untimed, *(episode.count for episode in _episodes(entries))]) >= STORM_FAILURES


def _pattern(entries: list[Entry], cause: Cause | None) -> Pattern:
    deaths: Counter[str] = Counter()
    for entry in entries:
        deaths[entry.summary.run.pod] += entry.fatal
    if max(deaths.values()) >= CRASH_LOOP_DEATHS:
        return "crash_loop"
    if cause and cause.outbound and _is_burst(entries):
        return "retry_storm"
    return "repeated" if sum(entry.tally.count for entry in entries) > 1 else "single"


def _severity(entries: list[Entry], cause: Cause | None, pattern: Pattern, catalog: Catalog) -> Severity:
    summary, sample = entries[0].summary, entries[0].tally.sample
    if any(entry.fatal for entry in entries) or (cause and cause.impact == "down"):
        return "critical"
    names = (summary.origin.workload, summary.run.container)
    routine = sample.routine or any(map(catalog.routine_workloads.search, names))
    if (routine and (not is_specific(sample.depth) or pattern != "retry_storm")) or (
        cause and cause.impact == "client"
    ):
        return "warning"
    if pattern == "retry_storm" or any(entry.tally.sample.has_stack for entry in entries):
        return "error"
    survived = (cause.outbound and not is_specific(sample.depth)) if cause else is_error_line(sample.depth)
    return "warning" if survived else "error"


def _facts(
    entries: list[Entry], absorbed: list[Entry], marks: list[Mark], catalog: Catalog
) -> dict[str, str | list[str]]:
    sample = entries[0].tally.sample
    facts = dict(sample.facts)
    if cause := catalog.causes.get(sample.cause):
        # What Kubernetes said about the pod, such as its limits, completes what the log said.
        specs = [mark.facts["spec"] for mark in marks if "spec" in mark.facts]
        for other in absorbed:
            if other.tally.sample.cause in (sample.cause, "process.silent-exit"):
                facts = other.tally.sample.facts | facts
        context = [other.tally.sample.evidence[-1].text for other in absorbed[:20]] + sorted(specs)
        facts = complete_facts(cause.id, tuple(facts.items()), "\n".join(context), catalog)
    collected = reduce(merge_collected, (entry.tally.collected for entry in entries))
    return {**{name: value for name, value in facts.items() if name != "model"}, **collected}


def _only_model(sample: Sample, summary: RunSummary) -> str | None:
    """A worker that dies unnamed, in a server that loaded one model, was that model's."""
    models = {mark.facts.get("model") for mark in summary.marks if mark.kind == "loading"}
    return models.pop() if len(models) == 1 and is_symptom(sample.depth) else None


def _confidence(sample: Sample) -> float:
    """A signature's is a rank by depth, not a measured probability."""
    if sample.cause == "unknown":
        return 0.0
    return confidence(sample.depth)


def _names(names: Iterable[str]) -> list[str]:
    return sorted(set(filter(None, names)))[:_MOST_LISTED]


def _moment(time: int) -> datetime | None:
    return to_datetime(time) if time else None
