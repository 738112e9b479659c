"""The format of the files in `corpus/`, which docs/causes.md and docs/classifier.md describe."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Depth = Annotated[int, Meta(ge=1, le=99)]
Level = Literal["debug", "info", "warning", "error"]


class Pattern(Struct, forbid_unknown_fields=True, kw_only=True):
    match: str
    with_: str = field(default="", name="with")
    unless: str = ""
    thread: str = ""
    cue: Annotated[str, Meta(pattern=r"^(?:[ -~]{3,})?$")] = ""
    """Plain text that every match holds, for when the longest such text is in healthy lines too."""


class Signature(Pattern, kw_only=True):
    depth: Depth | None = None
    facts: dict[str, str | int] = {}
    any_level: bool = False
    encloses: bool = False
    until: Literal["", "scheduled", "ready"] = ""


class Example(Struct, forbid_unknown_fields=True):
    log: str
    facts: dict[str, Any] = {}


class OutageRole(Struct, forbid_unknown_fields=True, kw_only=True):
    """The part that a cause may have in an outage of several workloads. See docs/outages.md."""

    fallout_of: list[Annotated[str, Meta(pattern=r"^(?:peer|service/[\w-]+\.[\w-]+|[a-z0-9]+\.[a-z0-9.-]+)$")]] = []
    """What may explain it: a cause on its node, the `peer` that its log names, or `service/NAME.NAMESPACE`."""
    unknown_fallout: str = ""
    """It also explains the unknown failures on its node whose evidence matches this."""
    alone_if: dict[str, list[str]] = {}
    """Values of facts which show that no other workload is involved."""


class Cause(Struct, forbid_unknown_fields=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[a-z0-9]+\.[a-z0-9.-]+$")]
    summary: str
    title: str = ""
    depth: Depth
    impact: Literal["down", "failing", "client", "stop"] = "failing"
    outbound: bool = False
    shared: Literal["", "node", "token"] = ""
    """What several workloads may have in common when they fail this way, though their logs do not name it."""
    outage: OutageRole = field(default_factory=OutageRole)
    group_by: list[str] = []
    group_by_file: str = ""
    """A fact that holds a path. Failures that name different files are separate incidents."""
    across_models: bool = False
    """One fix ends it for every model of a workload."""
    collect: list[str] = []
    meaning: str
    docs: Annotated[str, Meta(pattern=r"^(https?://|$)")] = ""
    docs_by: dict[str, Annotated[str, Meta(pattern=r"^https?://")]] = {}
    """Links to use instead of `docs`, by runtime or platform."""
    signatures: list[Signature]
    details: list[str] = []
    tables: dict[str, Any] = {}
    derive: dict[str, str] = {}
    remedy: str
    examples: list[Example | str] = []
    near_misses: list[Example | str] = []


class Prefix(Struct, forbid_unknown_fields=True):
    """Text that a logger or a collector puts before a message."""

    match: str
    level: Level | None = None
    keep: bool = False
    """The text is looked at, but left in the message."""
    repeats: bool = False
    """Every line of a message carries it."""
    lends: bool = False
    """A Java stack below it belongs to its thread."""
    doubles: bool = False
    """Its logger may write a record twice, so an exact copy does not count."""
    routine: bool = False
    from_kubernetes: bool = False
    """Kubernetes said this, not the container."""


class Symptom(Pattern, kw_only=True):
    fatal: bool = False
    alone: Literal["yes", "no", "in-bursts"] = "yes"
    """Whether it is a failure when nothing deeper shows."""


class Relay(Pattern, kw_only=True):
    """Words that pass on an error, which follows them."""

    fatal: bool = False
    echo: bool = False
    """Another line reports the same error, and is the one to count."""


class Step(Pattern, kw_only=True):
    """A line that shows how far a start has got."""

    name: str
    waiting: bool = False
    """The server repeats it while it gets no further."""


TrafficKind = Literal["answered", "refused", "failed", "working", "idle", "busy", "stuck"]
REQUESTS = ("answered", "refused", "failed")
WAITING = ("busy", "stuck")


class TrafficLine(Struct, forbid_unknown_fields=True):
    match: str
    cue: str
    """A short Hyperscan pattern that is in every such line, and in few others."""


class Runtime(Struct, forbid_unknown_fields=True, kw_only=True):
    name: str = ""
    """What incidents call it. A file that only describes a format has none."""
    cues: list[str] = []
    prefixes: list[Prefix] = []
    starts: list[Pattern | str] = []
    worker_starts: list[Pattern | str] = []
    steps: list[Step] = []
    ready: list[Pattern | str] = []
    stops: list[Pattern | str] = []
    stops_silently: bool = False
    """It may stop in order with no line that says so, and add its next start to the same file."""
    outlives_workers: bool = False
    """A worker's death never makes it stop, so workers that end just before its stop got the same signal."""
    loading: list[Pattern | str] = []
    loaded: list[Pattern | str] = []
    scheduled: list[Pattern | str] = []
    status: list[Pattern | str] = []
    attempts: list[Pattern | str] = []
    kills_itself: list[Pattern | str] = []
    errors: list[Pattern | str] = []
    complaints: list[Pattern | str] = []
    harmless: list[Pattern | str] = []
    excused: list[Pattern | str] = []
    routine: list[Pattern | str] = []
    routine_workloads: str = ""
    fatal: list[Pattern | str] = []
    models: list[Pattern | str] = []
    symptoms: list[Symptom | str] = []
    relays: list[Relay] = []
    traffic: dict[TrafficKind, list[TrafficLine]] = {}
    chatter: list[str] = []


MARK_KINDS = ("starts", "worker_starts", "steps", "ready", "stops", "loading", "loaded", "scheduled", "status")
LINE_KINDS = (
    *MARK_KINDS,
    "attempts",
    "kills_itself",
    "errors",
    "complaints",
    "harmless",
    "excused",
    "routine",
    "fatal",
    "symptoms",
    "relays",
    "models",
)


def patterns_of(runtime: Runtime) -> list[tuple[str, Pattern]]:
    """Gives each pattern with its kind. A bare string is short for `match:` alone."""
    return [
        (kind, (Symptom if kind == "symptoms" else Pattern)(match=entry) if isinstance(entry, str) else entry)
        for kind in LINE_KINDS
        for entry in getattr(runtime, kind)
    ]


class Contents(Struct):
    """All the files, checked, with the cues of each pattern that has any."""

    causes: list[Cause]
    runtimes: list[Runtime]
    cues: dict[str, list[str]]
    sifting_cues: list[str] = []
    """Patterns, one of which is in every line that can begin a message."""
