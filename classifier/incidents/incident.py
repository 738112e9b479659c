"""An incident, as `scan --json` and the API show it. Fields may be added, but never removed or changed."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Severity = Literal["critical", "error", "warning"]
Pattern = Literal["crash_loop", "retry_storm", "repeated", "single"]
Condition = Literal["down", "degraded", "recovered", "gone"]
CONDITIONS: tuple[Condition | None, ...] = ("down", "degraded", None, "recovered", "gone")
"""In the order to read them in. None is for when the logs do not say."""
OVER: tuple[Condition, ...] = ("recovered", "gone")
SEVERITIES: tuple[Severity, ...] = ("critical", "error", "warning")
UNKNOWN = "unknown"


@dataclass
class Candidate:
    id: str
    confidence: float


@dataclass
class Verdict:
    id: str
    by: Literal["rule", "model", "user"]
    confidence: float
    candidates: list[Candidate] = field(default_factory=list)
    """What an unknown failure most resembles."""
    by_place: bool = False
    """No wording matched. The rule goes by where the error was raised or logged, and in which phase."""


@dataclass
class EvidenceLine:
    source: str | None
    line: int | None
    time: datetime | None
    text: str


@dataclass
class StackFrame:
    file: str
    line: int | None
    function: str
    library: bool


@dataclass
class TracedException:
    text: str
    frames: list[StackFrame]
    """Outermost first."""


@dataclass
class Episode:
    start: datetime
    end: datetime
    count: int


@dataclass
class Revision:
    """One version of a workload's pod template."""

    name: str
    image: str | None
    failing: int
    total: int
    superseded: bool


@dataclass
class Rollout:
    revisions: list[Revision]
    """Newest first."""
    last_good_image: str | None
    undo: str | None
    """The command that goes back to the last good revision, if the failures came with a rollout."""
    last_good_revision: str | None = None
    blamed: bool = False
    """The failures came with a rollout and go on, so the remedy begins with going back."""


@dataclass
class Change:
    """A value is None where there was no such thing."""

    what: str
    before: str | None
    after: str | None
    against: Literal["start", "siblings"] = "start"
    """Whose value `before` is: the last healthy start's, or that of the healthy pods beside the failing one."""


@dataclass
class HealthyStart:
    pod: str | None
    source: str | None
    began: datetime | None
    same_start: bool
    """It is the start that failed, which had long been working."""


@dataclass
class Comparison:
    """What the failing start was compared with, and what its log shows besides `changes`."""

    healthy_start: HealthyStart | None
    siblings: list[str]
    compared: list[Literal["pod", "banner"]]
    """What was known of both sides."""
    new_lines: list[str] = field(default_factory=list)
    """For an unknown or silent failure: what its start logged, and no healthy one did."""
    step_not_reached: str | None = None
    line_not_reached: str | None = None
    """What the healthy start logged next."""


@dataclass
class Impact:
    """Of the latest episode. What the logs do not say is None."""

    pods_failing: int | None = None
    pods_total: int | None = None
    pods_ready: int | None = None
    """Now, as Kubernetes says."""
    requests_failed: int | None = None
    requests_total: int | None = None


@dataclass
class Incident:
    fingerprint: str
    title: str
    cause: Verdict
    severity: Severity
    pattern: Pattern
    count: int
    first_seen: datetime | None
    last_seen: datetime | None
    cluster: str
    namespace: str | None
    workload: str
    pods: list[str]
    runtime: str | None
    model: str | None
    facts: dict[str, str | list[str]]
    evidence: list[EvidenceLine]
    symptoms: list[str]
    remedy: str
    meaning: str | None
    docs: str | None
    grouped_by: str
    """What its failures have in common."""
    exceptions: list[TracedException]
    """The chain of the failure that its evidence shows, root first."""
    episodes: list[Episode]
    """The latest hundred."""
    crashes: int
    """How many of its failures ended a process."""
    containers: list[str]
    nodes: list[str]
    images: list[str]
    rollout: Rollout | None = None
    condition: Condition | None = None
    recovered_at: datetime | None = None
    impact: Impact = field(default_factory=Impact)
    changes: list[Change] | None = None
    """Likeliest first. It is empty if nothing changed, and None if there was nothing to compare with."""
    comparison: Comparison | None = None
    caused_by: str | None = None
    """The incident that leads its outage: its id, or in `scan` its `CLUSTER/NAMESPACE/WORKLOAD/FINGERPRINT`."""
