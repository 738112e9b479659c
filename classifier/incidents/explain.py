"""Step 9: gives an incident its title and remedy."""

import re
from collections.abc import Mapping
from typing import Any

from classifier.catalog import Catalog, Cause
from classifier.catalog.templates import inert, render
from classifier.failures.depth import is_symptom
from classifier.failures.facts import complete_facts
from classifier.incidents.here import Here, docs_for, has_crashed, platform_of
from classifier.incidents.incident import UNKNOWN, Incident, Verdict
from classifier.records import Lead
from ingest.chunk import NODE_PREFIX

_TITLE_CHARS = 140
_LIBRARY = re.compile(r"-packages/|/lib/python|^<|/pkg/mod/|/go/src/|/rustc/|\.cargo/|^(?:java|jdk|sun|io\.netty)[./]")
_UNKNOWN_REMEDY = """\
No cause in the catalog matches this failure.

1. Read the evidence{place}, and the lines just before it.
2. Check what changed shortly before it was first seen: the image, the model, a setting, or the callers.
3. Once you know the cause, add it to your own causes, and whydown will name it the next time."""
_WRAPPER_REMEDY = """\
This only says that something else failed, and the log does not show what. {earlier}

Fetch the whole log from the start of the process{command}, with standard error, and scan that. If this is the whole
log, the process left no last words: look for a kill or a crash in its exit code and in the kernel's log."""
_PLACE_NAMES = ("model", "runtime", "cluster", "namespace", "workload", "pod", "container", "node")


def template_values(
    cause: Cause, facts: Mapping[str, Any], place: Mapping[str, str], here: Here | None = None
) -> dict[str, Any]:
    """Gives what a remedy sees. With no `here`, it is for a pod that runs."""
    names = _names(place)
    values = {**{name: [] for name in cause.collect}, **facts}
    given = {"here": here or Here("kubernetes", names), **cause.tables, **names}
    return given | {name: inert(value) for name, value in values.items()}


def general_remedy(cause: Cause) -> str:
    return render(cause.remedy, template_values(cause, {}, {})) or ""


def name_cause(incident: Incident, lead: Lead, verdict: Verdict, catalog: Catalog) -> None:
    """Overrules the signatures. The fingerprint and the severity stay."""
    sample = lead.sample
    was_known, incident.cause = incident.cause.id != UNKNOWN, verdict
    if cause := catalog.causes.get(verdict.id):
        if verdict.id != sample.cause:
            incident.facts = dict(complete_facts(cause.id, (), sample.text, catalog))
        explain(incident, cause, lead)
    elif was_known:
        incident.title, incident.meaning, incident.docs = as_title(sample.text), None, None
        incident.remedy = unknown_remedy(incident, lead)


def explain(incident: Incident, cause: Cause, lead: Lead) -> None:
    """Fills in what the catalog says about the incident's cause."""
    place, here = _place(incident, lead), _here(incident, lead)
    known = {**cause.tables, **{name: value for name, value in place.items() if value}, **incident.facts}
    title = render(cause.title, known, strict=True) if cause.title else None
    incident.title = " ".join((title or cause.summary).split())
    remedy = render(cause.remedy, template_values(cause, incident.facts, place, here))
    incident.remedy = _paragraphs(remedy or cause.meaning, here.note if remedy else "", _own_advice(lead))
    incident.meaning, incident.docs = cause.meaning.strip(), docs_for(cause, incident, here)


def unknown_remedy(incident: Incident, lead: Lead) -> str:
    sample = lead.sample
    if is_symptom(sample.depth):
        here = _here(incident, lead)
        earlier = here.runtime.earlier or "The reason is usually the first error or traceback above it."
        remedy = _WRAPPER_REMEDY.format(earlier=earlier, command=f" (`{here.logs}`)" if here.logs else "")
    else:
        frames = sample.chain[0].frames if sample.chain else []
        frame = next((frame for frame in reversed(frames) if not in_library(frame)), frames[-1] if frames else None)
        remedy = _UNKNOWN_REMEDY.format(place=f", the code at `{inert(frame.file)}:{frame.line}`" if frame else "")
    return _paragraphs(_own_advice(lead), remedy)


def _place(incident: Incident, lead: Lead) -> dict[str, str]:
    run = lead.run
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
    return place


def _names(place: Mapping[str, str]) -> dict[str, str]:
    names = {name: inert(place.get(name, "")) for name in _PLACE_NAMES}
    return names | {"target": (f"-n {names['namespace']} " if names["namespace"] else "") + (names["pod"] or "POD")}


def _here(incident: Incident, lead: Lead) -> Here:
    return Here(platform_of(incident, lead), _names(_place(incident, lead)), crashed=has_crashed(incident))


def _own_advice(lead: Lead) -> str:
    """It is a log's text, so it is marked as a quotation, in a code span where nothing becomes a link."""
    return f"The log's own advice: `{lead.sample.advice}`" if lead.sample.advice else ""


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def in_library(frame: tuple[str, int, str]) -> bool:
    return bool(_LIBRARY.search(frame[0]) or (frame[2] != "<module>" and _LIBRARY.match(frame[2].lstrip("<"))))


def as_title(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _TITLE_CHARS else text[: _TITLE_CHARS - 1] + "…"
