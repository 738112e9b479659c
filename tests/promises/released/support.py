"""What recording a release and testing against it share."""

from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from tests.whydown.alerts.support import Alerting

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("format_*"))
STATUSES = ["open", "acknowledged", "muted", "resolved", "retracted"]
# A better classifier may judge and word an incident anew, but not change these.
_LASTING = (
    *("fingerprint", "cluster", "namespace", "workload", "pods", "count", "first_seen", "last_seen", "created_at"),
    *("status", "status_at", "regressed", "dismissed", "merged", "muted_until", "muted_until_worse"),
    *("successor", "group"),
)


def differences(released, today, path="", *, ignore=(), lists_may_grow=False):
    """Names each part of `released` that is missing or different today. Fields that were added do not count."""
    options = {"ignore": ignore, "lists_may_grow": lists_may_grow}
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{path}.{key} is gone"
            elif key not in ignore:
                yield from differences(value, today[key], f"{path}.{key}", **options)
    elif isinstance(released, list) and isinstance(today, list):
        if len(today) < len(released) or (len(today) > len(released) and not lists_may_grow):
            yield f"{path} had {len(released)} items, and has {len(today)}"
        for index, pair in enumerate(zip(released, today, strict=False)):
            yield from differences(*pair, f"{path}[{index}]", **options)
    elif released != today:
        yield f"{path} was {released!r}, and is {today!r}"


def alerting_of(site, inbox, folder):
    """No incident is too old to be announced, so the day on which this runs does not matter."""
    receivers = {"hook": inbox.webhook | {"send_ended": True}}
    return Alerting(site, folder / "alerts.yaml", {"receivers": receivers, "max_age": "99999d", "cap": 0})


def incidents_by_id(site):
    """Unlike `site.incidents`, this leaves the queue alone."""
    return {each["id"]: each for each in site.get("incidents", status=STATUSES)["incidents"]}


def of_each(site, ids, part):
    """Gives each incident's `history` or `failures`."""
    return {key: site.get(f"incidents/{key}/{part}")[part] for key in ids}


def lasting_facts(site):
    """Gives what must stay of each incident when it is worked out again."""
    incidents = incidents_by_id(site)
    failures = of_each(site, incidents, "failures")
    return {
        key: {name: each[name] for name in _LASTING}
        | {"cause": each["cause"]["id"], "corrected": each["cause"]["by"] == "user"}
        | {"failure_times": [failure["time"] for failure in failures[key]]}
        for key, each in incidents.items()
    }


def view_rows(site):
    queries = {
        "incident_summary": "SELECT * FROM incident_summary ORDER BY id",
        "log_lines": 'SELECT * FROM log_lines ORDER BY received_at, time, text COLLATE "C", pod COLLATE "C", container',
    }
    with site.engine.connect() as connection:
        return {
            view: [{key: _plain(value) for key, value in row.items()} for row in connection.execute(query).mappings()]
            for view, query in zip(queries, map(sa.text, queries.values()), strict=True)
        }


def _plain(value):
    value = value.astimezone(UTC) if isinstance(value, datetime) else value
    return value.isoformat() if hasattr(value, "isoformat") else value
