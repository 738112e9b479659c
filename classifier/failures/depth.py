"""A depth ranks what a line tells: of two that report one failure, the deeper is nearer the root cause.

Compare depths only to rank them. To ask what kind of thing a depth stands for, use a function here.
docs/causes.md gives the whole order.
"""

# The depths of what has no cause in the catalog.
FAILED_REQUEST = 9
SYMPTOM = 10
CUT_TRACEBACK = 21  # Above a silent exit, as the process did begin to say why.
ERROR_LINE = 28
EXCEPTION = 30
# Where the catalog's upper bands begin.
GENERAL_CAUSE = 50
SPECIFIC_CAUSE = 70


def is_symptom(depth: int) -> bool:
    """It says that something failed, but not what: `Worker died`, a back-off, a failed probe."""
    return depth < ERROR_LINE


def is_failed_request(depth: int) -> bool:
    """An access line with a 5xx, and nothing that explains it."""
    return depth == FAILED_REQUEST


def is_error_line(depth: int) -> bool:
    """An error in unknown words, with no exception."""
    return depth == ERROR_LINE


def is_unknown_exception(depth: int) -> bool:
    return depth == EXCEPTION


def is_exception_or_cause(depth: int) -> bool:
    return depth > ERROR_LINE


def names_a_cause(depth: int) -> bool:
    """It tells more than an unknown exception does."""
    return depth > EXCEPTION


def may_be_fallout(depth: int) -> bool:
    """It says how a process ended, at most, so something further away may explain it."""
    return depth < GENERAL_CAUSE


def is_specific(depth: int) -> bool:
    """It names the very thing to fix, such as a missing module, and not a kind of trouble."""
    return depth >= SPECIFIC_CAUSE


def confidence(depth: int) -> float:
    """A signature's confidence is a rank, not a measured probability."""
    return 0.99 if is_specific(depth) else 0.9 if names_a_cause(depth) else 0.7
