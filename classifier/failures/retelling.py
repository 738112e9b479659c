"""Tells when a process reports one error again as it passes it on, so that it counts once."""

from classifier.failures.diagnose import Finding
from classifier.failures.relations import ADJACENT, NEAR, Distance, within
from classifier.lines.assemble import Message

_AT_ONCE = Distance(ADJACENT + 2, 2)
_ON_THE_WAY_OUT = Distance(NEAR, 2)


def is_raised_again(earlier: Finding, later: Finding) -> bool:
    """A handler logged the error and raised it again, and then the server logged it too."""
    reached_the_server = later.attempt and not earlier.attempt and not later.message.leaf
    return (reached_the_server or _has_travelled_on(earlier, later)) and within(earlier, later, _AT_ONCE)


def is_given_up_on(earlier: Finding, later: Finding) -> bool:
    """Takes a report that ended nothing and one that ended a process, which were too close to be two attempts."""
    return not earlier.attempt and within(earlier, later, _ON_THE_WAY_OUT)


def _has_travelled_on(earlier: Finding, later: Finding) -> bool:
    """An exception gains outer frames on its way up, or becomes the cause of another."""
    if not earlier.message.frames or _frame_count(later) <= _frame_count(earlier):
        return False
    inner = _places(earlier.message)
    return _places(later.message)[-len(inner) :] == inner


def _frame_count(finding: Finding) -> int:
    return sum(len(link.frames) for link in finding.chain)


def _places(message: Message) -> list[tuple[str, str]]:
    return [(frame.file, frame.function) for frame in message.frames]
