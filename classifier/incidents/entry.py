"""A tally while it is weighed against the rest of its workload."""

from dataclasses import dataclass, field

from classifier.reading.summary import RunSummary
from classifier.records import Moment, Tally
from classifier.starts.unlogged import Unlogged


@dataclass(eq=False)
class Entry:
    summary: RunSummary
    tally: Tally
    fatal: int
    """The tally's own figure, unless Kubernetes saw more deaths or the run's life excuses them."""
    excused: int
    unlogged: Unlogged | None = None
    absorbed: list["Entry"] = field(default_factory=list)
    counted_under: str = ""
    """The fingerprint of its incident, if that is not its own."""

    @property
    def fingerprint(self) -> str:
        return self.counted_under or self.tally.fingerprint

    @property
    def last(self) -> Moment:
        return Moment(self.tally.last, self.summary.run.key, max(self.tally.last_position, self.tally.sample.position))
