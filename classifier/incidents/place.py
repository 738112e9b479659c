"""Names the cause of a failure in unknown words by where it was raised or logged, and in which phase.

This changes the verdict and the remedy alone. Joining, grouping and severity go on treating the failure as unknown,
so a wording always wins, and a place that misleads can neither hide an incident nor quieten one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from classifier.catalog.places import PlaceRule, Program, areas, phase_signs, programs
from classifier.failures.depth import is_error_line, is_unknown_exception
from classifier.incidents.explain import in_library
from classifier.incidents.incident import UNKNOWN
from classifier.lines import stacks
from classifier.records import Frame, Lead, Link, Sample

CONFIDENCE = 0.6
"""A rank, below that of any wording."""
_MOST_TEXT = 1000


class Placing(NamedTuple):
    cause: str
    facts: dict[str, str]


class _Error(NamedTuple):
    """One link of a failure's chain, or its error line."""

    area: str
    site: Frame | None
    exception: str
    text: str


def place_of(lead: Lead) -> Placing:
    """The facts hold the file, line and phase, as far as the log shows them, even if the cause stays unknown."""
    sample = lead.sample
    phase = sample.facts.get("phase") or _phase_of(lead)
    when = {"phase": phase} if phase else {}
    is_error = is_unknown_exception(sample.depth) or is_error_line(sample.depth)
    for error in _errors(lead) if is_error else ():
        rule = _rule_for(error, phase)
        if rule and rule.cause != UNKNOWN:
            return Placing(rule.cause, rule.facts | _site_facts(error.site) | when)
        # A later link may say what the root meant, but not if that is a bug, or in code that is not known.
        if rule or not error.area:
            break
    return Placing(UNKNOWN, _site_facts(_own_frame(sample)) | when)


def _errors(lead: Lead) -> Iterator[_Error]:
    """Gives the root first."""
    sample = lead.sample
    links = [link for link in sample.chain if link.frames] or [Link(sample.message, [])]
    for link in links:
        # Evidence has a message's further lines too, and the statement that a bare assertion failed on.
        text = sample.text if link.text[:100] in sample.evidence[0].text else link.text
        site = _raiser(link.frames) if link.frames else _logger(sample)
        area = _area_of_frame(site) if link.frames else _area_of_line(site, text, lead.runtime)
        exception = stacks.parse(link.text).name or stacks.closing_exception(
            link.text, may_be_source=not link.frames, frame_indent=0
        )
        yield _Error(area, site, exception, text[:_MOST_TEXT])


def _raiser(frames: list[Frame]) -> Frame | None:
    helpers = programs().helpers
    return next((frame for frame in reversed(frames) if not re.search(helpers, _as_text(frame))), None)


def _logger(sample: Sample) -> Frame | None:
    facts = sample.facts
    return Frame(facts["file"], int(facts.get("line", 0)), "") if "file" in facts else None


def _own_frame(sample: Sample) -> Frame | None:
    """The user's own code is where to look first, even if a library raised the error."""
    frames = sample.chain[0].frames[::-1] if sample.chain else []
    return next((frame for frame in frames if not in_library(frame)), frames[0] if frames else None)


def _area_of_frame(frame: Frame | None) -> str:
    if not frame:
        return ""
    found = (_area_in(program.raised_in, _as_text(frame), "(?:^|/)") for program in programs().programs.values())
    return next(filter(None, found), "")


def _area_of_line(logger: Frame | None, text: str, runtime: str) -> str:
    def area_in(program: Program) -> str:
        is_own_logger = logger and program.runtime in ("", runtime)
        by_logger = _area_in(program.logged_by, logger.file, "(?:^|[/.])") if logger and is_own_logger else ""
        return _area_in(program.reported_as, text, "") or by_logger

    return next(filter(None, map(area_in, programs().programs.values())), "")


def _area_in(patterns: dict[str, str], text: str, anchor: str) -> str:
    return next((area for area, pattern in patterns.items() if re.search(f"{anchor}(?:{pattern})", text)), "")


def _rule_for(error: _Error, phase: str) -> PlaceRule | None:
    if not error.area:
        return None
    rules = (*areas().everywhere, *areas().areas[error.area])
    return next((rule for rule in rules if _fits(rule, error, phase)), None)


def _fits(rule: PlaceRule, error: _Error, phase: str) -> bool:
    if rule.phases and phase not in rule.phases:
        return False
    if rule.raises and not re.fullmatch(rule.raises, error.exception.rpartition(".")[2]):
        return False
    if rule.unless and re.search(rule.unless, error.text, re.IGNORECASE):
        return False
    return bool(re.search(rule.says, error.text, re.IGNORECASE))


def _phase_of(lead: Lead) -> str:
    sample = lead.sample
    frames = "\n".join(_as_text(frame) for link in sample.chain for frame in link.frames)
    text = "\n".join([sample.text, *lead.symptoms])
    for sign in phase_signs():
        for pattern, searched in ((sign.frames, frames), (sign.says, text)):
            if pattern and re.search(pattern, searched, re.MULTILINE):
                return sign.phase
    return ""


def _as_text(frame: Frame) -> str:
    """Gives MODULE:FUNCTION. A virtual environment may be named after a package, so its folders are left out."""
    path = frame.file.replace("\\", "/").rpartition("-packages/")[2]
    return f"{path}:{frame.function}"


def _site_facts(site: Frame | None) -> dict[str, str]:
    if not site:
        return {}
    return {"file": site.file} | ({"line": str(site.line)} if site.line else {})
