"""Tells a failure that brings an incident back from one that was only late in arriving."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from classifier.incidents.incident import OVER
from ingest.timestamps import MINUTE, SECOND, from_datetime
from store.incidents.changes import NEEDS_ATTENTION
from store.incidents.rows import LastFailure

_LEAST_SKEW = MINUTE
_JITTER = 30 * SECOND


def is_relapse(stored: sa.RowMapping, row: dict[str, Any], last: LastFailure | None) -> bool:
    if not last or row["count"] <= stored["count"] or stored["dismissed"]:
        return False
    if stored["status"] in NEEDS_ATTENTION:
        return stored["condition"] in OVER and _begins_an_episode(stored, row)
    if stored["status"] != "resolved" or not stored["status_at"]:
        return False
    if stored["resolved_itself"]:
        # Nobody saw it mended, so any failure that is later than those it had counts.
        return last.seen > from_datetime(stored["last_seen"] or stored["active_at"]) or is_skewed(stored, last)
    return (last.received if is_skewed(stored, last) else last.seen) > from_datetime(stored["status_at"])


def lag_of(last: LastFailure | None) -> int:
    return last.received - last.time if last and last.time and last.received else 0


def is_skewed(stored: sa.RowMapping, last: LastFailure) -> bool:
    """Failures that are always late by the same time come from a clock that is behind. A backlog's lateness varies."""
    lag = lag_of(last)
    is_later = stored["last_seen"] is not None and last.time > from_datetime(stored["last_seen"])
    return is_later and lag >= _LEAST_SKEW and bool(abs(lag - stored["lag"]) <= _JITTER)


def _begins_an_episode(stored: sa.RowMapping, row: dict[str, Any]) -> bool:
    episodes = row["body"]["episodes"]
    return bool(
        episodes and stored["last_seen"] and datetime.fromisoformat(episodes[-1]["start"]) > stored["last_seen"]
    )
