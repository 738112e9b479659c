"""What happens to an incident's status when its failures change."""

from typing import Any

import sqlalchemy as sa

from ingest.timestamps import to_datetime
from store.database.tables import incidents, mute_rules
from store.incidents.changes import Changes
from store.incidents.relapse import is_relapse, is_skewed, lag_of
from store.incidents.rows import LastFailure
from store.incidents.worsening import baseline_of, corrected, how_worse

MATCHED_BY_RULES = ("cluster", "namespace", "workload", "cause")


def open_new(changes: Changes, row: dict[str, Any], last: LastFailure | None) -> int:
    rule_id = matching_rule(changes.connection, row)
    status = "muted" if rule_id else "open"
    values = {"baseline": baseline_of(row), "lag": lag_of(last), "condition_at": changes.now}
    incident_id = changes.create(**row, **values, status=status, mute_rule_id=rule_id)
    changes.record(incident_id, "opened")
    if rule_id:
        changes.record(incident_id, "muted", "by a rule")
    return incident_id


def advance(changes: Changes, stored: sa.RowMapping, row: dict[str, Any], last: LastFailure | None) -> None:
    incident_id = stored["id"]
    values, events = _change_of_status(stored, row, last)
    if stored["cause"] != row["cause"] and row["body"]["cause"]["by"] != "user":
        events.insert(0, ("reclassified", f"from {stored['cause']} to {row['cause']}"))
    if stored["condition"] != row["condition"] or not stored["condition_at"]:
        values["condition_at"] = changes.now
    if last and row["count"] > stored["count"]:
        values["lag"] = lag_of(last)
        # With its node's clock set right, it failed just now.
        values["active_at"] = to_datetime(last.received) if is_skewed(stored, last) else row["active_at"]
    elif row["count"] == stored["count"] and stored["status"] != "retracted":
        values["active_at"] = max(stored["active_at"], row["active_at"])
    becomes_open = values.get("status") == "open" or (stored["status"] == "open" and stored["cause"] != row["cause"])
    if becomes_open and (rule_id := matching_rule(changes.connection, row)):
        values |= {"status": "muted", "mute_rule_id": rule_id, "status_before_rule": None}
        events.append(("muted", "by a rule"))
    changes.update(incident_id, **row | values)
    for action, detail in events:
        changes.record(incident_id, action, detail)
    if stored["mute_rule_id"] and any(stored[name] != row[name] for name in MATCHED_BY_RULES):
        unmute(changes, incidents.c.id == incident_id, "its rule no longer matches")


def _change_of_status(
    stored: sa.RowMapping, row: dict[str, Any], last: LastFailure | None
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Gives the new values, and what to write in the history."""
    status, baseline = stored["status"], baseline_of(row)
    if status == "retracted":
        values: dict[str, Any] = {"status": "open", "successor_id": None, "baseline": baseline}
        return values, [("opened", "its failures stand by themselves again")]
    if is_relapse(stored, row, last):
        # Its recovery had not been announced yet, so the old alert ends before the new one begins.
        ending = [] if status == "resolved" else [("resolved", "it had recovered")]
        return {"status": "open", "regressed": True, "baseline": baseline}, [*ending, ("regressed", "")]
    if not stored["condition_at"] and row["count"] == stored["count"]:
        return {"baseline": baseline}, []  # An upgrade judges it anew, which is no news.
    worse = how_worse(stored["baseline"], baseline)
    if status == "muted":
        if worse and stored["muted_until_worse"]:
            values = {"baseline": baseline, "status": "open", "muted_until_worse": False, "muted_until": None}
            return values, [("escalated", worse)]
        return {"baseline": corrected(stored["baseline"], baseline)}, []
    if worse:
        return {"baseline": baseline}, [] if status == "resolved" else [("escalated", worse)]
    # Its alert ends when it falls to a warning, so from there any rise is news again.
    has_eased = row["severity"] == "warning" and stored["severity"] != "warning"
    return {"baseline": baseline if has_eased else corrected(stored["baseline"], baseline)}, []


def retract(changes: Changes, stored: sa.RowMapping, successor_id: int | None) -> None:
    changes.update(stored["id"], status="retracted", successor_id=successor_id)
    detail = f"its failures belong to incident {successor_id}" if successor_id else "later lines showed no failure"
    changes.record(stored["id"], "retracted", detail)


def unmute(changes: Changes, condition: sa.ColumnElement[bool], why: str) -> None:
    """Ends the mute of the incidents that meet the condition, unless another rule holds them."""
    query = incidents.select().where(incidents.c.status == "muted", condition)
    for row in changes.connection.execute(query).mappings().all():
        rule_id = matching_rule(changes.connection, row)
        terms = {"mute_rule_id": rule_id, "muted_until": None, "muted_until_worse": False}
        earlier = row["status_before_rule"] if row["mute_rule_id"] else None
        if rule_id:
            changes.update(row["id"], **terms, status_before_rule=earlier)
        else:
            changes.update(row["id"], **terms, status_before_rule=None, status=earlier or "open")
            changes.record(row["id"], "unmuted", why)


def unmute_orphans(changes: Changes) -> None:
    has_rule = sa.exists().where(mute_rules.c.id == incidents.c.mute_rule_id)
    unmute(changes, incidents.c.mute_rule_id.is_not(None) & ~has_rule, "its rule was deleted")


def matching_rule(connection: sa.Connection, row: Any) -> int | None:
    query = sa.select(sa.func.min(mute_rules.c.id)).where(
        *(sa.func.coalesce(mute_rules.c[name], row[name]) == row[name] for name in MATCHED_BY_RULES),
        sa.func.coalesce(mute_rules.c.until > sa.func.now(), True),
    )
    rule_id: int | None = connection.scalar(query)
    return rule_id
