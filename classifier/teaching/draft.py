"""Drafts a cause file from an incident."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

import yaml

from classifier.catalog import Catalog
from classifier.catalog.schema import Signature
from classifier.failures.depth import is_symptom
from classifier.incidents.incident import UNKNOWN, Incident, TracedException
from classifier.lines import stacks
from classifier.teaching.replay import as_error, as_log, as_traceback, deepest_case, lines_of, tracebacks_of
from classifier.teaching.wording import Wording
from ingest.errors import BadInput
from ingest.matching.cues import cues_of

_DEPTH = 80
_TELLING_WORDS = 3
_WORDS_IN_ID = 4
_EXAMPLE_FRAMES = 4
# Python words these itself, so their messages are the same in any program.
_COMMON_BUG = re.compile(r"(?:Key|Index|Attribute|Type|Name|UnboundLocal|ZeroDivision|Assertion)Error\b")
# Evidence may begin with gunicorn's level, which signatures do not see.
_LABEL = re.compile(r"^\[[A-Z]+\] ")
_FILLER = re.compile(r"an?|the|is|are|was|be|been|has|have|to|of|in|on|for|at|by|with|\w*(?:error|exception)")
_TEMPLATE = """\
# The format is in docs/causes.md. Write the meaning and the remedy, and check the signature.
{head}
# A sentence or two for whoever is paged.
meaning: Nobody has written yet what this means.
{signatures}
# Markdown. A named group in the signature, such as (?P<host>\\S+), can be used here as {{{{ host }}}}.
remedy: |
  Nobody has written the fix yet.
# This is from your own log, so read it before you share the file.
{examples}
"""


@dataclass
class Draft:
    id: str
    text: str


def draft_cause(incident: Incident, catalog: Catalog, cause_id: str = "") -> Draft:
    """Raises BadInput if no signature could name the incident."""
    found = deepest_case(as_log(incident), catalog)
    if not found or _is_unreported(incident, catalog):
        raise BadInput("no line of the log reports this incident, so there is nothing for a signature to match")
    if is_symptom(found.sample.depth):
        raise BadInput("this incident shows only a symptom, and a signature for that would hide every real cause of it")
    line, wording = _telling_line(incident, found.sample.cause, catalog)
    exception = next((each for each in tracebacks_of(incident) if each.text == line), None)
    cause_id = cause_id or _free_id(_summary(wording), catalog)
    head = {"id": cause_id, "summary": _summary(wording), "depth": min(99, max(_DEPTH, found.sample.depth + 1))}
    signature: dict[str, Any] = {"match": wording.pattern}
    if exception and (len(wording.words) < _TELLING_WORDS or _COMMON_BUG.match(line)):
        signature["with"] = _frame_pattern(exception)
    if not exception and _may_be_a_warning(incident, line, catalog):
        signature["any_level"] = True
    example = as_traceback(exception, _EXAMPLE_FRAMES) if exception else as_error(line)
    text = _TEMPLATE.format(
        head=_yaml(head),
        signatures=_yaml({"signatures": [signature]}),
        examples=_yaml({"examples": [example + "\n"]}),
    )
    return Draft(cause_id, text)


def _is_unreported(incident: Incident, catalog: Catalog) -> bool:
    """A hang or a silent exit is named by what the log lacks, and its evidence is the last healthy line."""
    verdict = incident.cause
    if verdict.id == UNKNOWN or verdict.by != "rule" or verdict.by_place:
        return False
    return not any(_gives(line, verdict.id, catalog) for line in lines_of(incident))


def _gives(line: str, cause_id: str, catalog: Catalog) -> bool:
    return any(hit.rule.cause and hit.rule.cause.id == cause_id for hit in catalog.hits_in(_LABEL.sub("", line)))


def _telling_line(incident: Incident, cause_id: str, catalog: Catalog) -> tuple[str, Wording]:
    """Prefers the line that gave the incident its cause, and then one that is more than a heading."""
    names = {name for name in (incident.model, incident.workload, *incident.pods, *incident.nodes) if name}
    usable = []
    for line in (each.text for each in incident.evidence):
        embedded = stacks.embedded_exception(line)
        message = line[embedded.start() :] if embedded else _LABEL.sub("", line)
        # A line that was too long has lost its middle.
        wording = Wording(message.partition(" … ")[0], names)
        if _can_be_sifted(wording.pattern):
            usable.append(((_gives(line, cause_id, catalog), not line.endswith(":")), line, wording))
    if not usable:
        raise BadInput("the evidence has too few fixed words to make a signature of")
    _, line, wording = max(usable, key=lambda each: each[0])
    return line, wording


def _can_be_sifted(pattern: str) -> bool:
    try:
        return bool(cues_of(pattern))
    except ValueError:
        return False


def _frame_pattern(exception: TracedException) -> str:
    """Gives a pattern for the innermost frame of the user's own code, or else for the innermost."""
    frames = exception.frames[-_EXAMPLE_FRAMES:]
    frame = next((each for each in reversed(frames) if not each.library), frames[-1])
    file = re.split(r"[/\\]", frame.file)[-1]
    return rf'{re.escape(file)}", line \d+, in {re.escape(frame.function)}$'


def _may_be_a_warning(incident: Incident, line: str, catalog: Catalog) -> bool:
    """Evidence has no level. A warning counts if its cause says so, or if it complains and repeats."""
    rules = [hit.rule for hit in catalog.hits_in(line)]
    complains = incident.count > 1 and any(rule.kind == "complaints" for rule in rules)
    return complains or any(isinstance(rule.pattern, Signature) and rule.pattern.any_level for rule in rules)


def _summary(wording: Wording) -> str:
    if len(wording.words) < _TELLING_WORDS:
        return wording.summary
    text = re.sub(r"^[\w.]*(?:Error|Exception): (?=.)", "", wording.summary)
    return text[0].upper() + text[1:]


def _free_id(summary: str, catalog: Catalog) -> str:
    words = re.findall(r"[a-z0-9]+", summary.lower())
    words = [word for word in words if not _FILLER.fullmatch(word)] or words or ["failure"]
    stem = "own." + "-".join(words[:_WORDS_IN_ID])[:60]
    ids = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(each for each in ids if each not in catalog.causes)


class _Dumper(yaml.SafeDumper):
    """Writes as people do: lists indented, logs as blocks, and patterns in quotes that leave backslashes alone."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else "'" if "\\" in value else style)


def _yaml(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000).rstrip("\n")
