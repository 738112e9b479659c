"""Every struct that is stored as msgpack. `Run` and `Origin` are defined in `ingest`, which cannot import this.

What a release stored must decode in every later one, and a field is found by its name. So a new field needs a
default, and one that is renamed keeps its stored name through `field(name=...)`.
"""

from collections.abc import Hashable
from enum import IntEnum
from typing import NamedTuple

import msgspec

from ingest.chunk import Origin, Run
from ingest.timestamps import MINUTE

EPISODE_GAP = 30 * MINUTE
"""An episode ends when nothing has failed for this long."""
LASTING = 10 * MINUTE
"""An episode also ends with a recovery that holds for this long."""
HALF_HOUR = 30 * MINUTE
MOST_COLLECTED = 200

Position = tuple[int, int, int]
"""Where a line is in its run: its chunk's order, then its index there."""


class Role(IntEnum):
    FAILURE = 0
    ECHO = 1
    """Counts only if its run has no other report of the same failure."""
    TENTATIVE = 2
    """Counts only in a storm or a burst."""


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class Evidence(msgspec.Struct):
    text: str
    time: int = 0
    source: str = ""
    line: int = 0


class Link(msgspec.Struct):
    """One exception of a chain."""

    text: str
    frames: list[Frame]


class Sample(msgspec.Struct, omit_defaults=True):
    """One failure in full. It stands for the others in its tally."""

    cause: str
    depth: int
    time: int
    position: Position
    evidence: list[Evidence]
    message: str = ""
    grouped_by: str = ""
    facts: dict[str, str] = {}
    symptoms: list[str] = []
    chain: list[Link] = []
    model: str = ""
    runtime: str = ""
    from_kubernetes: bool = msgspec.field(default=False, name="state")
    routine: bool = False
    has_stack: bool = False
    until: str = ""
    advice: str = ""
    """What its message says to do."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.evidence)

    @property
    def precedence(self) -> tuple[object, ...]:
        """The lowest is the best sample: the most telling, then the first."""
        return -self.depth, not self.time, self.time, self.position


class Tally(msgspec.Struct, omit_defaults=True):
    """The failures of one run that have one fingerprint and role, and fall in one bucket of time.

    Tallies add up in any order, which lets a log be read in pieces.
    """

    fingerprint: str
    role: Role
    bucket: int
    """See `bucket_of`. Format 1 numbered half hours, so take times from `first` and `last`."""
    sample: Sample
    count: int = 0
    fatal: int = 0
    """How many of them ended a process."""
    first: int = 0
    last: int = 0
    seen: int = 0
    """Like `last`, for triage: a failure with no time, or one in the future, happened when it arrived."""
    collected: dict[str, list[str]] = {}
    excused: int = 0
    """How many of them call for nobody: a caller's mistake, a helper process, a stop that was asked for."""
    last_position: Position = (0, 0, 0)
    received: int = 0
    """When the last of them arrived."""
    lasted: int = 0
    """For how long Kubernetes says that it has gone on, as in `x93 over 24m`."""

    @property
    def key(self) -> Hashable:
        return self.fingerprint, self.role, self.bucket

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            self.fingerprint,
            self.role,
            self.bucket,
            min(self.sample, other.sample, key=lambda sample: sample.precedence),
            self.count + other.count,
            self.fatal + other.fatal,
            min(self.first, other.first),
            max(self.last, other.last),
            max(self.seen, other.seen),
            merge_collected(self.collected, other.collected),
            self.excused + other.excused,
            max(self.last_position, other.last_position),
            max(self.received, other.received),
            max(self.lasted, other.lasted),
        )


class Mark(msgspec.Struct, omit_defaults=True):
    """A step in a run's life. Its `kind` is a section of a runtime's file."""

    kind: str
    position: Position
    time: int
    runtime: str = ""
    facts: dict[str, str] = {}
    banner: str = ""
    """For a start: the same for each start of one server."""
    last_step: Evidence | None = None
    """For a start or a stop, the last line before it. For a step, its own line."""
    after_failure: bool = False
    received: int = 0


class Ending(msgspec.Struct):
    """The last line of a run so far, as it was logged."""

    position: Position
    line: Evidence
    progress: Evidence | None = None
    """The last line that is not chatter."""
    progress_position: Position = (0, 0, 0)
    latest: int = 0
    """The last time that any line has."""

    def plus(self, other: "Ending | None") -> "Ending":
        if not other:
            return self
        last = max(self, other, key=lambda ending: ending.position)
        furthest = max(self, other, key=lambda ending: (bool(ending.progress), ending.progress_position))
        latest = max(self.latest, other.latest)
        return Ending(last.position, last.line, furthest.progress, furthest.progress_position, latest)

    def following(self, earlier: "Ending | None") -> "Ending":
        """Like `plus`, for when this is known to be the later: chunks with one stamp have positions that overlap."""
        if not earlier:
            return self
        furthest = self if self.progress else earlier
        latest = max(self.latest, earlier.latest)
        return Ending(self.position, self.line, furthest.progress, furthest.progress_position, latest)


class Beat(msgspec.Struct, array_like=True, gc=False):
    """The lines of one kind of traffic that a run logged in one minute, or with no time."""

    kind: str
    count: int
    """Only requests are counted."""
    first: int
    last: int
    first_position: Position
    position: Position
    """That of the last."""
    line: Evidence | None = None
    """The last, if it says that requests wait."""

    @property
    def key(self) -> tuple[str, int]:
        return self.kind, self.last // MINUTE

    def plus(self, other: "Beat") -> "Beat":
        later = max(self, other, key=lambda beat: (beat.last, beat.position))
        first = min((self.first, self.first_position), (other.first, other.first_position))
        return Beat(self.kind, self.count + other.count, first[0], later.last, first[1], later.position, later.line)


class Sources(msgspec.Struct):
    """Where an incident's failures are."""

    tallies: list[tuple[int, str, int]] = []
    """Each as its run's id, fingerprint and role."""
    unlogged: list[tuple[int, int, tuple[int, int, int]]] = []
    """The failures that no line reports, each as its run's id, its time and a position."""


class Moment(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Where and when a line was logged."""

    time: int
    run: int
    """Its run's key."""
    position: Position

    def is_after(self, other: "Moment") -> bool:
        """In one run, the order of the lines settles what their times do not."""
        if self.time and other.time and (self.time != other.time or self.run != other.run):
            return self.time > other.time
        return self.run == other.run and self.position > other.position


class Victim(msgspec.Struct, array_like=True):
    """A container that failed in an episode. What is not known of it is empty."""

    pod: str
    container: str
    last: Moment
    """Its last failure."""
    halted: bool
    """That failure kept it, or a model in it, from serving."""
    deaths: int


class Lead(msgspec.Struct):
    """The failure that stands for an episode, with what was learnt of it from other lines."""

    run: Run
    origin: Origin
    sample: Sample
    rank: tuple[int, ...]
    """Of two, the higher leads."""
    facts: dict[str, str]
    symptoms: list[str]
    runtime: str
    model: str


class Requests(msgspec.Struct, array_like=True):
    answered: int = 0
    refused: int = 0
    failed: int = 0
    untimed: bool = False
    """Their lines have no times, so these are all the requests of the runs that failed."""

    def plus(self, later: "Requests") -> "Requests":
        if self.untimed or later.untimed:
            return later
        return Requests(self.answered + later.answered, self.refused + later.refused, self.failed + later.failed)


class EpisodeRecord(msgspec.Struct, omit_defaults=True):
    """All that is needed of an episode to judge it. With no `start`, it holds the failures that have no time."""

    start: int
    end: int
    count: int
    lead: Lead
    victims: list[Victim]
    crashes: int = 0
    excused: int = 0
    idle: int = 0
    """How many of its failures were unexplained restarts of an idle server."""
    lasted: int = 0
    has_stack: bool = False
    collected: dict[str, list[str]] = {}
    requests: Requests = msgspec.field(default_factory=Requests)
    requests_around: tuple[Requests, Requests] | None = None
    """Those between it and the two ends of its period, which count if it runs on into another."""
    pods_total: int = 0
    others_served: bool = False
    """Another pod was serving at its last failure."""
    over_at: int = 0
    """A failure from then on begins the next episode."""
    recovered_at: int = 0
    """Noted once it is closed, as the evidence is not read again."""


class Course(msgspec.Struct, omit_defaults=True):
    """What an incident's failures add up to over some time: its latest episode in full, and sums of the others."""

    latest: EpisodeRecord
    episodes: list[tuple[int, int, int]]
    """The latest ones, each as its start, end and count."""
    first: int
    count: int
    crashes: int
    confirmed: bool
    """Its failures are more than a few tentative ones."""
    names: dict[str, list[str]]
    """Its pods, containers, nodes and images."""
    half_hours: dict[int, int]
    """How many failures fell in each, by its number since 1970."""
    seen: int
    """See `Tally.seen`."""


class PodProfile(msgspec.Struct, omit_defaults=True):
    """What Kubernetes said of one pod, as far as it is compared with others. A time is 0 if it has not come."""

    name: str
    origin: Origin
    created: int = 0
    first_ready: int = 0
    last_ready: int = 0
    until: int = 0
    """When it finished, or was asked to go."""
    setups: list[tuple[str, str]] = []
    """Each after its container's name. See `read_setup`."""


class StartProfile(msgspec.Struct, omit_defaults=True):
    """What a log said of one start, as far as it is compared with others."""

    pod: str
    container: str
    origin: Origin
    began: Moment
    banner: Position | None = None
    stop: Position | None = None
    restart: Position | None = None
    is_first: bool = False
    """No start comes before it in its run."""
    worked: bool = False
    until: int = 0
    heard: int = 0
    """The half hour of its run's last line."""
    steps: list[str] = []

    @property
    def key(self) -> tuple[int, ...]:
        return self.began.run, *self.began.position


class Profiles(msgspec.Struct, omit_defaults=True):
    """Those of one workload."""

    pods: list[PodProfile] = []
    starts: list[StartProfile] = []
    numbers: dict[str, tuple[int, int]] = {}
    """By `revision_key`: when a revision was made and its number, or when it left the history and 0."""


Failures = list[tuple[int, int, int]]
"""Each failure in one chunk, as the index of its line, its time and its count."""

STORED: tuple[type, ...] = (Run, Origin, Frame, Evidence, Link, Sample, Tally, Mark, Ending, Sources)
STORED += (Beat, Moment, Victim, Lead, Requests, EpisodeRecord, Course, PodProfile, StartProfile, Profiles)


def bucket_of(time: int) -> int:
    """A tally is too short to hide a lasting recovery. Failures with no time are in bucket 0."""
    return time // LASTING


def merge_collected(one: dict[str, list[str]], other: dict[str, list[str]]) -> dict[str, list[str]]:
    if not other or one == other:
        return one
    return {name: sorted({*one.get(name, ()), *other.get(name, ())})[:MOST_COLLECTED] for name in one | other}
