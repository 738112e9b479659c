"""Watches a release for a while, and says whether it may stay."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from whydown.client import Client
from whydown.terminal.text import warn

PATH = "/api/v1/gate"
_POLL_SECONDS = 2.0
_CATCH_UP_SECONDS = 60.0


@dataclass
class Verdict:
    outcome: Literal["passed", "failed", "undecided"]
    reason: str
    incidents: list[dict[str, Any]]


def watch_release(client: Client, wanted: Mapping[str, Any], seconds: float) -> Verdict:
    """`wanted` are the route's filters. Any incident that they match fails the release."""
    end = time.monotonic() + seconds
    give_up = end + _CATCH_UP_SECONDS
    must_be_read: datetime | None = None
    # With no name for the release, what fails at the first look may be the revision that it is about to replace.
    inherited: set[str] | None = set() if wanted.get("image") or wanted.get("revision") else None
    while True:
        is_over = time.monotonic() >= end
        reading = client.get_patiently(PATH, wanted, warn, give_up if seconds else end)
        failing = {incident["id"] for incident in reading["incidents"]}
        if is_over:
            must_be_read = must_be_read or datetime.fromisoformat(reading["now"])
        if must_be_read and datetime.fromisoformat(reading["read_until"]) >= must_be_read:
            return _verdict(reading)
        inherited = failing if inherited is None else inherited & failing
        if failing - inherited:
            return _verdict(reading)
        if time.monotonic() >= give_up:
            behind = f"lines that arrived at {reading['read_until'][:19]}Z are still unread; is a worker running?"
            return Verdict("undecided", behind, reading["incidents"])
        time.sleep(_POLL_SECONDS / 4 if is_over else min(_POLL_SECONDS, max(0, end - time.monotonic())))


def _verdict(reading: dict[str, Any]) -> Verdict:
    names = [
        "/".join(filter(None, (each["namespace"], each["workload"])))
        + "".join(f" at revision {revision}" for revision in each["revisions"][:1])
        for each in reading["workloads"]
    ]
    subject = ", ".join(names) if len(names) <= 3 else f"{len(names)} workloads"
    if reading["incidents"]:
        return Verdict("failed", f"judged {subject}", reading["incidents"])
    if not names:
        return Verdict("undecided", "no line of that release has arrived; check the names, and the collector", [])
    if reading["unread"]:
        return Verdict("undecided", "; ".join(reading["unread"]), [])
    return Verdict("passed", f"judged {subject}", [])
