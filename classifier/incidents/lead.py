"""Picks the failure that stands for an episode, and completes its facts."""

from collections.abc import Iterable

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.failures.depth import is_symptom
from classifier.failures.evidence import MOST_SYMPTOMS
from classifier.failures.facts import complete_facts
from classifier.failures.fingerprint_v1 import mask_ids
from classifier.incidents import nodes
from classifier.incidents.entry import Entry
from classifier.records import Lead, Sample
from classifier.starts import silent_exits
from classifier.starts.life import Life
from classifier.starts.start import runtime_of

_MOST_IN_CONTEXT = 20
_SYMPTOM_CHARS = 300


def lead_of(fingerprint: str, entries: list[Entry], life: Life, catalog: Catalog) -> Lead:
    entries = sorted(entries, key=lambda entry: _rank(fingerprint, entry), reverse=True)
    summary, sample = entries[0].summary, entries[0].tally.sample
    absorbed = [other for entry in entries for other in entry.absorbed]
    others = [*absorbed, *entries[1:]] if fingerprint == nodes.BAD_NODE else absorbed
    marks = life.pods.marks(summary.run.pod)
    return Lead(
        summary.run,
        replace(summary.origin, labels=()),
        sample,
        _rank(fingerprint, entries[0]),
        _facts(entries[0], absorbed, life, catalog),
        distinct([*sample.symptoms, *(other.tally.sample.evidence[-1].text[:_SYMPTOM_CHARS] for other in others)]),
        sample.runtime or runtime_of(marks),
        sample.model or _only_model(sample, entries[0]),
    )


def distinct(symptoms: Iterable[str]) -> list[str]:
    kept: dict[str, str] = {}
    for text in symptoms:
        kept.setdefault(mask_ids(text), text)
    return list(kept.values())[: MOST_SYMPTOMS + 4]


def _rank(fingerprint: str, entry: Entry) -> tuple[int, ...]:
    """The most telling leads, and of equals the latest: a limit may have been raised since the first."""
    tally, sample = entry.tally, entry.tally.sample
    is_own = tally.fingerprint == fingerprint or fingerprint == nodes.BAD_NODE
    calls_for_someone = entry.excused < tally.count
    return *map(int, (is_own, calls_for_someone)), -tally.role, sample.depth, int(sample.has_stack), sample.time


def _facts(entry: Entry, absorbed: list[Entry], life: Life, catalog: Catalog) -> dict[str, str]:
    """What Kubernetes said about the pod, such as its limits, completes what the log said."""
    sample = entry.tally.sample
    facts = dict(sample.facts)
    if sample.cause in catalog.causes:
        for other in absorbed:
            if other.tally.sample.cause in (sample.cause, silent_exits.CAUSE):
                facts = other.tally.sample.facts | facts
        pod = entry.summary.run.pod
        created = life.pods.created(pod, sample.time)
        specs = [
            mark.facts["spec"] for mark in life.pods.marks(pod) if "spec" in mark.facts and created in (0, mark.time)
        ]
        context = [other.tally.sample.evidence[-1].text for other in absorbed[:_MOST_IN_CONTEXT]] + sorted(specs)
        facts = complete_facts(sample.cause, tuple(facts.items()), "\n".join(context), catalog)
    return {name: value for name, value in facts.items() if name != "model"}


def _only_model(sample: Sample, entry: Entry) -> str:
    """A worker that dies unnamed, in a server that loaded one model, was that model's."""
    models = {mark.facts.get("model", "") for mark in entry.summary.marks if mark.kind == "loading"}
    return models.pop() if len(models) == 1 and is_symptom(sample.depth) else ""
