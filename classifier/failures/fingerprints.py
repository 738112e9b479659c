"""Chooses what a failure's fingerprint is made of."""

from collections.abc import Mapping
from functools import lru_cache

from classifier.catalog import Cause
from classifier.failures import fingerprint_v1, fingerprint_v2
from classifier.failures.join import Failure
from classifier.lines import stacks
from classifier.records import Sample

_AND_THE_MODEL = ", and the model"


def fingerprint_of(failure: Failure) -> tuple[str, str]:
    """Gives the fingerprint, and what it is made of."""
    head = failure.head
    if cause := head.cause:
        return of_cause(cause, failure.model, _with_path(failure, cause) if cause.group_by_file else head.facts)
    model = _AND_THE_MODEL if failure.model else ""
    if head.message.cut_short:
        return fingerprint_v2.of_cut_traceback(failure.model), f"a traceback that ends before its exception{model}"
    embedded = stacks.embedded_exception(head.core)
    exception = head.message.exception or (embedded["name"] if embedded else "")
    if head.message.frames and exception:
        subject = ", the name in its message" if fingerprint_v2.subject_of(head.core) else ""
        fingerprint = fingerprint_v2.of_stack(exception, failure.model, head.message.frames, head.core)
        return fingerprint, f"the exception's type, its innermost frames{subject}{model}"
    fingerprint = fingerprint_v2.of_message(head.core, str(head.key), failure.model)
    return fingerprint, f"the message, apart from ids and numbers{model}"


def of_cause(cause: Cause, model: str, facts: Mapping[str, str]) -> tuple[str, str]:
    grouping = [(name, facts.get(name, "")) for name in cause.group_by]
    return _of_cause(cause.id, "" if cause.across_models else model, facts.get(cause.group_by_file, ""), *grouping)


def upgraded(fingerprint: str, sample: Sample, cause: Cause | None) -> str:
    """Takes a stored failure's fingerprint, of any version. Gives the one that it would get today."""
    model, text = sample.model, sample.message
    if cause:
        facts = {name: sample.facts.get(name, "") for name in cause.group_by}
        is_of_version_1 = fingerprint == fingerprint_v1.of_cause(cause.id, model, facts)
        return of_cause(cause, model, sample.facts)[0] if is_of_version_1 else fingerprint
    if fingerprint == fingerprint_v1.of_message(text, model):
        return fingerprint_v2.of_message(text, fingerprint_v2.wording_of(text), model)
    if fingerprint.startswith("1:") and sample.has_stack:
        return fingerprint_v2.narrowed(fingerprint, fingerprint_v2.subject_of(text))
    return fingerprint


def _with_path(failure: Failure, cause: Cause) -> Mapping[str, str]:
    """Not every report of a failure names its file."""
    reports = (each.facts for each in (failure.head, *failure.others) if each.cause is cause)
    return next((facts | failure.head.facts for facts in reports if cause.group_by_file in facts), failure.head.facts)


@lru_cache(maxsize=1024)
def _of_cause(cause_id: str, model: str, path: str, *facts: tuple[str, str]) -> tuple[str, str]:
    named = "".join(f", the {name.replace('_', ' ')}" for name, _ in facts) + (", the file's name" if path else "")
    fingerprint = fingerprint_v2.of_cause(cause_id, model, dict(facts), path)
    return fingerprint, f"the cause{named}{_AND_THE_MODEL if model else ''}"
