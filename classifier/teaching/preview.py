"""Says what a cause file would do to stored incidents and to other causes, without loading it."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import jinja2
import msgspec
import yaml
from msgspec.structs import replace

from classifier.catalog import Catalog, Cause
from classifier.catalog.checking import cause_problems
from classifier.catalog.parsing import parse_files
from classifier.catalog.schema import Example
from classifier.incidents.incident import UNKNOWN, Incident
from classifier.scan import scan_text
from classifier.teaching.replay import as_log, deepest_case, lines_of
from ingest.errors import BadInput

Effect = Literal["takes", "names", "releases", "keeps", "yields"]
EFFECTS: dict[Effect, str] = {
    "takes": "It would take these from other causes",
    "names": "It would name these, which have no known cause",
    "releases": "It would no longer name these",
    "keeps": "It names these already",
    "yields": "It matches these too, but a deeper cause or someone's correction would stay",
}
"""In the order to show them in."""


@dataclass
class Match:
    effect: Effect
    id: str
    title: str
    cause: str
    """The one that it has now."""
    cluster: str
    namespace: str | None
    workload: str
    count: int


@dataclass
class Preview:
    id: str
    replaces: bool
    """The catalog has a cause with this id."""
    tried: int = 0
    """How many incidents it was tried on."""
    matches: list[Match] = field(default_factory=list)
    takes_examples_of: list[str] = field(default_factory=list)
    """The other causes of which it would name an example, and so future failures."""
    problems: list[str] = field(default_factory=list)

    def by_effect(self) -> list[tuple[str, list[Match]]]:
        """Gives each effect's heading with its matches."""
        found = [(heading, [m for m in self.matches if m.effect == effect]) for effect, heading in EFFECTS.items()]
        return [(heading, matches) for heading, matches in found if matches]


def preview_cause(text: bytes, catalog: Catalog, incidents: Iterable[tuple[str, Incident]]) -> Preview:
    """Takes incidents with their ids. Raises BadInput for a file that would not load."""
    cause = _without_templates(_parse(text))
    trial = _catalog_with(cause, catalog)
    preview = Preview(cause.id, cause.id in catalog.causes)
    for incident_id, incident in incidents:
        preview.tried += 1
        if effect := _effect_on(incident, cause, trial, catalog):
            place = (incident.cluster, incident.namespace, incident.workload)
            preview.matches.append(
                Match(effect, incident_id, incident.title, incident.cause.id, *place, incident.count)
            )
    others = (other for other in catalog.causes.values() if other.id != cause.id)
    preview.takes_examples_of = [other.id for other in others if _takes_an_example(other, cause, trial)]
    preview.problems = [f"{_place(where)}: {what}" for where, what in cause_problems(cause, trial)]
    return preview


def _parse(text: bytes) -> Cause:
    try:
        cause = msgspec.convert(yaml.safe_load(text), Cause)
        for template in (cause.title, cause.remedy, *cause.derive.values()):
            jinja2.Environment().parse(template)
    except yaml.MarkedYAMLError as error:
        raise BadInput(
            f"line {error.problem_mark.line + 1 if error.problem_mark else 1}: not YAML: {error.problem}"
        ) from None
    except jinja2.TemplateSyntaxError as error:
        raise BadInput(f"line {error.lineno} of a template: {error.message}") from None
    except (yaml.YAMLError, msgspec.ValidationError, ValueError, RecursionError) as error:
        raise BadInput(f"not a cause file: {error}") from None
    return cause


def _without_templates(cause: Cause) -> Cause:
    """A template is a program, and whoever may preview a cause may not run one in the server."""
    logs: dict[str, list[Example | str]] = {
        name: [*_logs(getattr(cause, name))] for name in ("examples", "near_misses")
    }
    return replace(cause, title="", remedy="-", derive={}, tables={}, **logs)


def _catalog_with(cause: Cause, catalog: Catalog) -> Catalog:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cause.yaml")
        path.write_bytes(msgspec.yaml.encode(cause))
        own, problems = parse_files([path], [])
    if problems:
        raise BadInput("; ".join(problem.removeprefix(f"{path}:").partition(": ")[2] for problem in problems))
    base, causes = catalog.contents, catalog.causes | {cause.id: cause}
    contents = replace(
        base,
        causes=[causes[each] for each in sorted(causes)],
        cues=base.cues | own.cues,
        sifting_cues=list(dict.fromkeys(base.sifting_cues + own.sifting_cues)),
    )
    return Catalog(contents, "")


def _effect_on(incident: Incident, cause: Cause, trial: Catalog, present: Catalog) -> Effect | None:
    had, matches = incident.cause.id == cause.id, _may_match(cause, "\n".join(lines_of(incident)), trial)
    found = deepest_case(as_log(incident), trial) if matches else None
    if incident.cause.by == "user":
        return "keeps" if had else "yields" if found and found.sample.cause == cause.id else None
    if found and found.sample.cause == cause.id:
        return "keeps" if had else "names" if incident.cause.id == UNKNOWN else "takes"
    if had:
        # One that no signature named, such as a hang, does not depend on the new signatures either.
        before = deepest_case(as_log(incident), present)
        return "releases" if before and before.sample.cause == cause.id else "keeps"
    return "yields" if found and found.sample.depth >= cause.depth else None


def _takes_an_example(other: Cause, cause: Cause, trial: Catalog) -> bool:
    logs = (log for log in _logs(other.examples) if _may_match(cause, log, trial))
    return any(incident.cause.id == cause.id for log in logs for incident in scan_text(log, trial)[:1])


def _may_match(cause: Cause, text: str, trial: Catalog) -> bool:
    return any(trial.search(signature.match, text) for signature in cause.signatures)


def _logs(examples: list[Example | str]) -> list[str]:
    return [each if isinstance(each, str) else each.log for each in examples]


def _place(where: Iterable[str | int]) -> str:
    return " ".join(str(step + 1 if isinstance(step, int) else step) for step in where)
