"""An alert, as the webhook shows it. Fields may be added, but never removed or changed."""

from datetime import datetime
from typing import Literal

import msgspec

from classifier.incidents.incident import SEVERITIES, Change, Condition, Impact, Severity

Event = Literal["new", "regressed", "escalating", "unmuted", "ended"]
Kind = Literal["incident", "collector", "digest", "test"]


class Member(msgspec.Struct, frozen=True):
    """One of the incidents that an alert is about."""

    id: str
    namespace: str | None
    workload: str


class Alert(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    """The same from the first message to the one that ends it."""
    kind: Kind
    event: Event = "new"
    severity: Severity
    title: str
    cause: str | None = None
    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None
    node: str | None = None
    condition: Condition | None = None
    """With `recovered_at` and `impact`, that of the worst member."""
    recovered_at: datetime | None = None
    impact: Impact | None = None
    headline: str = ""
    """Those in words, or why it ended. The summary begins with it."""
    summary: str
    evidence: list[str] = []
    remedy: str = ""
    changes: list[Change] | None = None
    """It is empty if nothing changed, and None if there was nothing to compare with."""
    what_changed: list[str] = []
    """The likeliest of those, in words."""
    url: str
    group: str | None = None
    incidents: list[Member] = []
    started_at: datetime
    ended_at: datetime | None = None
    labels: dict[str, str] = {}
    """What Alertmanager knows it by."""
    count: int = 1
    """How many failures, or for a digest how many alerts."""
    fallout: int = 0
    """How many other workloads fail because of the incident that it names."""
    alerts: "list[Alert]" = []
    """The worst of a digest's alerts."""


def rank(severity: Severity) -> int:
    """The worst is the lowest."""
    return SEVERITIES.index(severity)
