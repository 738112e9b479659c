"""Tells the failures that call for nobody, as far as the lines around them show it."""

from classifier.failures.depth import is_failed_request, is_specific, is_symptom
from classifier.failures.join import Failure
from classifier.lines.unwrap import Unwrapped

_LINES_TO_ANSWER = 3


def is_excused(failure: Failure, source: Unwrapped) -> bool:
    head = failure.head
    # A stop cuts work short and closes connections. It does not make a module go missing.
    if head.excused or (failure.stopping and not is_specific(head.depth)):
        return True
    if is_failed_request(head.depth) and any(other.excused for other in failure.others):
        return True  # A 500 that only says that its caller hung up.
    if is_symptom(head.depth) and any(other.excused and other.first < head.first for other in failure.others):
        return True  # A worker that was told to stop is then reported dead.
    if head.cause and head.cause.impact == "stop":
        return not head.line.from_kubernetes
    return not failure.fatal and not head.attempt and _was_refused(head.last, source)


def _was_refused(last: int, source: Unwrapped) -> bool:
    """A server that logs an error and then answers 4xx has laid it at the caller's door."""
    window = source.window
    stop = min(last + 1 + _LINES_TO_ANSWER, window.size)
    source.looked_past_end |= stop < last + 1 + _LINES_TO_ANSWER
    for index in range(last + 1, stop) if "refused" in window.request_patterns.values() else ():
        line = window.line(index).encode()
        for pattern, kind in window.request_patterns.items():
            if pattern.search(line):
                return kind == "refused"
    return False
