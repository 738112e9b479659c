"""Tells the failures that call for nobody, as far as the lines around them show it."""

from classifier.failures.depth import is_specific
from classifier.failures.join import Failure
from classifier.lines.unwrap import Unwrapped
from classifier.starts.traffic import REQUESTS

_LINES_TO_ANSWER = 3


def is_excused(failure: Failure, source: Unwrapped) -> bool:
    head = failure.head
    # A stop cuts work short and closes connections. It does not make a module go missing.
    if head.excused or (failure.stopping and not is_specific(head.depth)):
        return True
    if head.cause and head.cause.impact == "stop":
        return not head.line.from_kubernetes
    return not failure.fatal and not head.attempt and _was_refused(head.last, source)


def _was_refused(last: int, source: Unwrapped) -> bool:
    """A server that logs an error and then answers 4xx has laid it at the caller's door."""
    window = source.window
    for index in range(last + 1, last + 1 + _LINES_TO_ANSWER):
        if index >= window.size:
            source.looked_past_end = True
            break
        if window.has_refusals:
            line = window.line(index).encode()
            for kind, pattern in window.locate(index)[0].traffic_patterns:
                if kind in REQUESTS and pattern.search(line):
                    return kind == "refused"
    return False
