"""Chooses what a failure's fingerprint is made of."""

from functools import lru_cache

from classifier.failures import fingerprint_v1
from classifier.failures.join import Failure
from classifier.lines import stacks

_AND_THE_MODEL = ", and the model"


def fingerprint_of(failure: Failure) -> tuple[str, str]:
    """Gives the fingerprint, and what it is made of."""
    head = failure.head
    if head.cause:
        return _of_cause(
            head.cause.id, failure.model, *[(name, head.facts.get(name, "")) for name in head.cause.group_by]
        )
    model = _AND_THE_MODEL if failure.model else ""
    embedded = stacks.embedded_exception(head.core)
    exception = head.message.exception or (embedded["name"] if embedded else "")
    if head.message.frames and (exception or head.message.cut_short):
        fingerprint = fingerprint_v1.of_stack(exception, failure.model, head.message.frames)
        return fingerprint, f"the exception's type, its innermost frames{model}"
    return fingerprint_v1.of_message(head.core, failure.model), f"the message, apart from ids and numbers{model}"


@lru_cache(maxsize=1024)
def _of_cause(cause_id: str, model: str, *facts: tuple[str, str]) -> tuple[str, str]:
    named = "".join(f", the {name.replace('_', ' ')}" for name, _ in facts) + (_AND_THE_MODEL if model else "")
    return fingerprint_v1.of_cause(cause_id, model, dict(facts)), f"the cause{named}"
