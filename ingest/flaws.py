"""What was given up on in lines that are stored all the same. Each is counted and shown, so that none passes unseen."""

from typing import NamedTuple

UNKNOWN_SHAPE = "unknown_shape"
"""A record was kept as it came, as its line or its owner could not be found in it."""
MASKED_WHOLE = "masked_whole"
"""One of the operator's patterns could not finish on a line, so the whole line was masked."""
FLAWS = (UNKNOWN_SHAPE, MASKED_WHOLE)


class Flaw(NamedTuple):
    reason: str
    lines: int
    detail: str
