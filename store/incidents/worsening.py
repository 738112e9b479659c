"""Says whether an incident is worse than when it was last announced, or muted until it gets worse."""

from datetime import datetime, timedelta
from typing import Any

from classifier.incidents.incident import SEVERITIES
from classifier.records import HALF_HOUR
from ingest.timestamps import to_datetime

Baseline = dict[str, Any]
_TIMES_WORSE = 10
_LEAST_WORSE_COUNT = 20
# A failure or two say nothing of a pace, unless some time is taken to have passed.
_SHORTEST_SPAN = timedelta(seconds=5)


def baseline_of(row: Any) -> Baseline:
    """Says how bad an incident is: its severity, its busiest recent half hour, and the pace of its latest episode."""
    recent = row["buckets"][-2:]
    baseline = {"severity": row["severity"], "rate": max((count for _, count in recent), default=0)}
    if recent and (episodes := row["body"]["episodes"]):
        episode = episodes[-1]
        start, end = map(datetime.fromisoformat, (episode["start"], episode["end"]))
        span = max(_SHORTEST_SPAN, end - max(start, to_datetime(recent[0][0] * HALF_HOUR)))
        failures = min(episode["count"], sum(count for _, count in recent))
        baseline |= {"episode": episode["start"], "per_second": failures / span.total_seconds()}
    return baseline


def how_worse(before: Baseline | None, now: Baseline) -> str:
    if not before:
        return ""
    if SEVERITIES.index(now["severity"]) < SEVERITIES.index(before["severity"]):
        return f"from {before['severity']} to {now['severity']}"
    # A steady failure soon has ten times the count of a half hour that had only just begun.
    is_steady = _is_same_episode(before, now) and now["per_second"] < _TIMES_WORSE * before["per_second"]
    if now["rate"] >= max(_TIMES_WORSE * before["rate"], _LEAST_WORSE_COUNT) and not is_steady:
        return f"from {before['rate']} to {now['rate']} failures in half an hour"
    return ""


def corrected(before: Baseline | None, now: Baseline) -> Baseline | None:
    """The pace that an episode's first failures suggested gives way to a slower one that time has shown."""
    if before and _is_same_episode(before, now) and now["per_second"] < before["per_second"]:
        return before | {"per_second": now["per_second"]}
    return before


def _is_same_episode(before: Baseline, now: Baseline) -> bool:
    return "episode" in before and before["episode"] == now.get("episode")
