"""The rules by which one finding echoes or explains another. `join` applies them to neighbours."""

from typing import NamedTuple

from classifier.failures.depth import is_error_line, is_failed_request, is_symptom, may_be_fallout, names_a_cause
from classifier.failures.diagnose import Finding, Standing
from classifier.reading.reach import REACH
from ingest.timestamps import SECOND


class Distance(NamedTuple):
    """The most lines, and seconds, between two findings."""

    lines: int
    seconds: int


ADJACENT, NEAR = 3, 40
_SAME_BREATH = Distance(ADJACENT + 2, 2)
_SAME_MOMENT = Distance(1, 1)
_JUST_BEFORE = Distance(12, 10)


def rank(finding: Finding) -> tuple[object, ...]:
    """Of several reports of one error, the highest is the original."""
    return finding.depth, not finding.echo, bool(finding.model), finding.has_stack, finding.message.level, finding.voice


def compatible(one: Finding, other: Finding) -> bool:
    """Findings of two workers, pods or models are never one failure."""
    scope, model = one.line.scope, one.model
    return (not scope or other.line.scope in (scope, "")) and (not model or other.model in (model, ""))


def gap(one: Finding, other: Finding) -> int:
    return max(0, one.first - other.last, other.first - one.last)


def within(one: Finding, other: Finding, distance: Distance) -> bool:
    untimed = not one.time or not other.time
    return gap(one, other) <= distance.lines and (untimed or abs(one.time - other.time) <= distance.seconds * SECOND)


def may_echo(finding: Finding, other: Finding) -> bool:
    """Takes two reports of one error, and says whether they are near enough to be one failure."""
    if finding.echo or other.echo or finding.line.from_kubernetes:
        return True
    has_stack = finding.has_stack or other.has_stack
    return within(finding, other, Distance(REACH, 30) if has_stack else Distance(NEAR, 2))


def explains(deeper: Finding, finding: Finding) -> bool:
    """The less a finding says by itself, the further away its explanation may be."""
    if is_symptom(finding.depth):
        return _explains_symptom(deeper, finding)
    if deeper.depth <= finding.depth or _are_two_requests(deeper, finding):
        return False
    if deeper.standing is not Standing.FAILURE:
        return _warned_of(deeper, finding)
    if is_error_line(finding.depth):
        return within(finding, deeper, Distance(12, 5))
    if is_client(deeper) or not may_be_fallout(finding.depth):
        return _are_one_report(deeper, finding)
    if finding.cause or finding.fatal:
        return _explains_death(deeper, finding)
    return _explains_exception(deeper, finding)


def is_client(finding: Finding) -> bool:
    return bool(finding.cause and finding.cause.impact == "client")


def _comes_first(one: Finding, other: Finding) -> bool:
    return one.line.index <= other.line.index


def _are_two_requests(deeper: Finding, finding: Finding) -> bool:
    return finding.attempt and deeper.has_stack


def _warned_of(warning: Finding, finding: Finding) -> bool:
    """A cause that was only logged as a warning explains an unknown error right after it."""
    return (
        _comes_first(warning, finding) and not names_a_cause(finding.depth) and within(finding, warning, _JUST_BEFORE)
    )


def _are_one_report(deeper: Finding, finding: Finding) -> bool:
    """Two causes that each stand by themselves are one failure only if they were printed together."""
    two_statements = finding.line.from_kubernetes and deeper.line.from_kubernetes
    return not two_statements and not is_client(finding) and within(finding, deeper, _SAME_BREATH)


def _explains_death(deeper: Finding, death: Finding) -> bool:
    """A process may take a minute to go down after its error. A request's error does not end it."""
    lines = REACH if _comes_first(deeper, death) or death.cause else NEAR
    return not deeper.attempt and within(death, deeper, Distance(lines, 60))


def _explains_exception(deeper: Finding, exception: Finding) -> bool:
    """Programs often log the reason, and then raise something vague."""
    logged_first = _comes_first(deeper, exception) and not deeper.has_stack
    return within(exception, deeper, Distance(NEAR if logged_first else _SAME_BREATH.lines, 10))


def _explains_symptom(deeper: Finding, symptom: Finding) -> bool:
    if not _outranks(deeper, symptom) or _cannot_have_led_to(deeper, symptom):
        return False
    if deeper.standing is Standing.CLUE:
        if is_failed_request(symptom.depth):
            return within(symptom, deeper, _SAME_MOMENT)
        may_have_died = symptom.fatal or symptom.message.cut_short
        return _comes_first(deeper, symptom) and may_have_died and within(symptom, deeper, _JUST_BEFORE)
    # Kubernetes goes on saying that a pod backs off, and kubectl lists that in any order.
    from_kubernetes = symptom.line.from_kubernetes
    far = (_comes_first(deeper, symptom) or from_kubernetes) and not is_error_line(deeper.depth)
    return within(symptom, deeper, Distance(REACH if far else NEAR, 600 if from_kubernetes else 120))


def _outranks(one: Finding, other: Finding) -> bool:
    """A tie is broken by the text, so that two symptoms never explain each other."""
    return one.depth > other.depth or (one.depth == other.depth and str(one.key) > str(other.key))


def _cannot_have_led_to(deeper: Finding, symptom: Finding) -> bool:
    if symptom.cause and not symptom.line.from_kubernetes and (deeper.attempt or is_client(deeper)):
        return True  # A request's failure does not explain a worker's death.
    if deeper.excused and symptom.line.scope and not deeper.line.scope:
        return True  # Nor does a helper process's.
    if symptom.fatal and deeper.signature and deeper.signature.until == "scheduled":
        return True  # What never ran did not crash.
    return deeper.standing is not Standing.CLUE and is_error_line(deeper.depth) and symptom.line.from_kubernetes
