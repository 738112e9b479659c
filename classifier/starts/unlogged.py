"""The failures that no line reports: a silent exit, a stalled start, a hang."""

from dataclasses import dataclass

from classifier.catalog import Catalog
from classifier.failures import fingerprint_v1
from classifier.failures.facts import complete_facts
from classifier.records import Evidence, Position, Role, Sample, Tally, bucket_of
from classifier.starts.start import Start


@dataclass
class Unlogged:
    start: Start
    cause: str
    time: int
    position: Position
    evidence: list[Evidence]
    facts: dict[str, str]
    grouped_by: str
    noticed: int = 0
    """When the line that showed it arrived."""
    fatal: bool = False
    excused: bool = False
    idle: bool = False
    """The server had nothing to do when it ended."""
    covers: tuple[int, int] | None = None
    """From when until when it kept the server from working."""

    def tally(self, catalog: Catalog) -> Tally:
        cause = catalog.causes[self.cause]
        facts = complete_facts(cause.id, tuple(item for item in self.facts.items() if item[1]), "", catalog)
        sample = Sample(cause.id, cause.depth, self.time, self.position, self.evidence, facts=facts)
        sample.grouped_by, sample.runtime = self.grouped_by, self.start.runtime
        return Tally(
            fingerprint_v1.of_cause(cause.id, "", dict.fromkeys(cause.group_by, "")),
            Role.FAILURE,
            bucket_of(self.time),
            sample,
            count=1,
            fatal=int(self.fatal and not self.excused),
            first=self.time,
            last=self.time,
            seen=min(filter(None, (self.time, self.noticed)), default=0),
            excused=int(self.excused),
            last_position=self.position,
            received=self.noticed,
        )
