"""Step 6: counts failures."""

import msgspec

from classifier.records import Failures, Mark, Tally


class Pack(msgspec.Struct):
    """One chunk's part of a tally, with the place of each failure in it."""

    tally: Tally
    failures: Failures


class Reading(msgspec.Struct):
    """The failures and marks whose first line is in one chunk."""

    packs: list[Pack] = []
    marks: list[Mark] = []
    open_ended: bool = False
    """It may change with the run's next lines, even if the sift finds nothing in them."""
