"""Finds the warnings that repeat while nothing gets on. A program that has only that to say is stuck."""

from itertools import pairwise

from classifier.failures.diagnose import Finding, Standing
from classifier.failures.join import Failure
from classifier.lines.line import NO_LEVEL, WARNING
from classifier.lines.unwrap import Unwrapped
from ingest.timestamps import MINUTE, SECOND

_MOST_LINES_APART = 4
# Sooner, it is one warning for each layer or rank. Later, it is a periodic job's.
_PAUSES = range(SECOND, 2 * MINUTE)


def with_repeated_warnings(failures: list[Failure], complaints: list[Finding], source: Unwrapped) -> list[Failure]:
    """`complaints` are the warnings in unknown words. The others are among the failures, as clues."""
    alike: dict[object, list[Failure]] = {}
    unknown = [Failure(each, [], each.standing, model=each.model) for each in complaints]
    for failure in (*filter(_is_known_warning, failures), *unknown):
        head = failure.head
        alike.setdefault((head.key, head.line.scope, head.line.thread), []).append(failure)
    for warnings in alike.values():
        for one, following in pairwise(warnings):
            if _is_all_that_happened(one.head, following.head, source):
                for failure in (one, following):
                    # The program itself thinks that it can go on, so this is never more than a warning.
                    failure.standing, failure.head.excused = Standing.IN_BURSTS, True
    return failures + [failure for failure in unknown if failure.standing is Standing.IN_BURSTS]


def _is_known_warning(failure: Failure) -> bool:
    """An outbound cause is left out, as it counts towards a storm wherever it is."""
    head = failure.head
    is_clue = failure.standing is Standing.CLUE and head.message.level in (WARNING, NO_LEVEL)
    return is_clue and head.standing is Standing.CLUE and not (head.cause and head.cause.outbound)


def _is_all_that_happened(one: Finding, following: Finding, source: Unwrapped) -> bool:
    if following.first - one.last > _MOST_LINES_APART or not one.time or following.time - one.time not in _PAUSES:
        return False
    answered = [pattern for pattern, kind in source.window.request_patterns.items() if kind == "answered"]
    between = (source.window.line(index).encode() for index in range(one.last + 1, following.first))
    return not any(pattern.search(line) for line in between for pattern in answered)
