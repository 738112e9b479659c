"""Step 9: gives an incident its title and remedy."""

import re
from collections.abc import Mapping
from typing import Any

from classifier.catalog import Catalog, Cause
from classifier.catalog.templates import inert, render
from classifier.failures.facts import complete_facts
from classifier.incidents.incident import UNKNOWN, Incident, Verdict
from classifier.records import Lead, Sample
from ingest.chunk import NODE_PREFIX, Run

_TITLE_CHARS = 140
_LIBRARY = re.compile(r"-packages/|/lib/python|^<|/pkg/mod/|/go/src/|/rustc/|\.cargo/|^(?:java|jdk|sun|io\.netty)[./]")
_UNKNOWN_REMEDY = """\
No cause in the catalog matches this failure.

1. Read the evidence{place}, and the lines just before it.
2. Check what changed shortly before it was first seen: the image, the model, a setting, or the callers.
3. Once you know the cause, add it to your own causes, and whydown will name it the next time."""


def template_values(cause: Cause, facts: Mapping[str, Any], place: Mapping[str, str]) -> dict[str, Any]:
    """Gives what a remedy sees."""
    place = dict.fromkeys(
        ("model", "runtime", "cluster", "namespace", "workload", "pod", "container", "node"), ""
    ) | dict(place)
    target = (f"-n {place['namespace']} " if place["namespace"] else "") + (place["pod"] or "POD")
    values = {**place, "target": target, **{name: [] for name in cause.collect}, **facts}
    return cause.tables | {name: inert(value) for name, value in values.items()}


def general_remedy(cause: Cause) -> str:
    return render(cause.remedy, template_values(cause, {}, {})) or ""


def name_cause(incident: Incident, lead: Lead, verdict: Verdict, catalog: Catalog) -> None:
    """Overrules the signatures. The fingerprint and the severity stay."""
    sample = lead.sample
    was_known, incident.cause = incident.cause.id != UNKNOWN, verdict
    if cause := catalog.causes.get(verdict.id):
        if verdict.id != sample.cause:
            incident.facts = dict(complete_facts(cause.id, (), sample.text, catalog))
        explain(incident, cause, lead.run)
    elif was_known:
        incident.title, incident.meaning, incident.docs = as_title(sample.text), None, None
        incident.remedy = unknown_remedy(sample)


def explain(incident: Incident, cause: Cause, run: Run) -> None:
    """Fills in what the catalog says about the incident's cause. `run` is the one to look at."""
    place = {
        "model": incident.model or "",
        "runtime": incident.runtime or "",
        "cluster": incident.cluster,
        "namespace": incident.namespace or "",
        # Outside Kubernetes a workload is a file's name or a tag, which kubectl does not know.
        "workload": incident.workload if incident.namespace or incident.pods else "",
        "pod": run.pod or next(iter(incident.pods), ""),
        "container": run.container or next(iter(incident.containers), ""),
        "node": next(iter(incident.nodes), ""),
    }
    if incident.workload.startswith(NODE_PREFIX):
        place |= {"namespace": run.namespace, "pod": run.pod, "container": run.container, "workload": ""}
    known = {**cause.tables, **{name: value for name, value in place.items() if value}, **incident.facts}
    title = render(cause.title, known, strict=True) if cause.title else None
    incident.title = " ".join((title or cause.summary).split())
    incident.remedy = render(cause.remedy, template_values(cause, incident.facts, place)) or cause.meaning
    incident.meaning, incident.docs = cause.meaning.strip(), cause.docs or None


def unknown_remedy(sample: Sample) -> str:
    frames = sample.chain[0].frames if sample.chain else []
    frame = next((frame for frame in reversed(frames) if not in_library(frame)), frames[-1] if frames else None)
    return _UNKNOWN_REMEDY.format(place=f", the code at `{inert(frame.file)}:{frame.line}`" if frame else "")


def in_library(frame: tuple[str, int, str]) -> bool:
    return bool(_LIBRARY.search(frame[0]) or (frame[2] != "<module>" and _LIBRARY.match(frame[2].lstrip("<"))))


def as_title(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _TITLE_CHARS else text[: _TITLE_CHARS - 1] + "…"
