"""A stretch of log time in which something changed."""

from typing import NamedTuple

from store.database.tables import NEVER


class Span(NamedTuple):
    """With no arguments it is empty, as for lines that have no time."""

    first: int = NEVER
    last: int = 0

    def including(self, *times: int) -> "Span":
        known = [time for time in times if 0 < time < NEVER]
        return Span(min([self.first, *known]), max([self.last, *known]))
