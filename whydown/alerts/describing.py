"""Says what an alert is about."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from classifier.incidents import wording
from classifier.incidents.incident import CONDITIONS, OVER
from store.incidents.stored import StoredIncident
from whydown.alerts.alert import Alert, Member, rank

_MOST_EVIDENCE = 5
_LONGEST_LINE = 400
_MOST_NAMED = 5
_MOST_IN_DIGEST = 20


def describe_incidents(members: Sequence[StoredIncident], address: str, now: datetime) -> Alert:
    """The worst member, and of those the first, stands for a group."""
    lead = min(members, key=lambda each: (rank(each.severity), int(each.id)))
    count = sum(each.count for each in members)
    if len(members) == 1:
        pattern = wording.PATTERN_NAMES.get(lead.pattern)
        summary = f"{wording.place(lead)}: {f'{pattern}, ' if pattern else ''}{wording.frequency(lead)}"
    else:
        places = sorted({wording.place(each) for each in members})
        named = ", ".join(places[:_MOST_NAMED])
        rest = f" and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
        summary = f"{wording.plural(count, 'failure')} in {wording.plural(len(places), 'workload')}: {named}{rest}"
    alert = Alert(
        id=f"{lead.id}-{now:%y%m%d%H%M%S%f}",
        kind="incident",
        severity=lead.severity,
        title=lead.title,
        cause=lead.cause.id,
        cluster=lead.cluster,
        namespace=lead.namespace,
        workload=lead.workload,
        summary=summary,
        evidence=[shorten(line.text, _LONGEST_LINE) for line in lead.evidence[:_MOST_EVIDENCE]],
        remedy=lead.remedy,
        url=f"{address}/incidents/{lead.id}",
        group=lead.group,
        incidents=[Member(each.id, each.namespace, each.workload) for each in members],
        started_at=now,
        count=count,
    )
    worst = _worst(members)
    alike = {wording.place(each) for each in members if each.condition == worst.condition}
    headline = _headline(worst, now).of_group(len(alike), len({wording.place(each) for each in members}))
    return _led_by(str(headline), worst, alert)


def describe_end(alert: Alert, members: Sequence[StoredIncident], now: datetime) -> Alert:
    """Takes its last members as they are now, so that it says why it ended and not how bad it once was."""
    alert = replace(alert, event="ended", ended_at=now)
    if not members:
        return _led_by("", None, alert)
    worst = _worst(members)
    if worst.condition in OVER:
        return _led_by(str(_headline(worst, now)), worst, alert)
    # It has relapsed, which the next alert tells. This one ended with the recovery.
    if worst.regressed and alert.condition in OVER:
        return alert
    return _led_by(_why_ended(worst), worst, alert)


def _why_ended(incident: StoredIncident) -> str:
    if incident.dismissed:
        return "Marked as not a failure"
    if incident.merged:
        return "Merged into another incident"
    if incident.status in ("muted", "resolved", "retracted"):
        return incident.status.capitalize()
    return "Now only a warning" if incident.severity == "warning" else "Reopened since"


def _worst(members: Sequence[StoredIncident]) -> StoredIncident:
    """Of those that have recovered, it is the last to do so."""

    def order(each: StoredIncident) -> tuple[float, ...]:
        recovered = each.recovered_at.timestamp() if each.recovered_at else 0
        return CONDITIONS.index(each.condition), -recovered, rank(each.severity), int(each.id)

    return min(members, key=order)


def _headline(incident: StoredIncident, now: datetime) -> wording.Headline:
    return wording.stored_headline(incident, incident.status, incident.created_at, now)


def _led_by(headline: str, worst: StoredIncident | None, alert: Alert) -> Alert:
    rest = alert.summary.removeprefix(f"{alert.headline}. ") if alert.headline else alert.summary
    return replace(
        alert,
        headline=headline,
        summary=f"{headline}. {rest}" if headline else rest,
        condition=worst.condition if worst else None,
        recovered_at=worst.recovered_at if worst else None,
        impact=worst.impact if worst else None,
    )


def describe_digest(earlier: Alert | None, added: Sequence[Alert], address: str, now: datetime) -> Alert:
    count = len(added) + (earlier.count if earlier else 0)
    alerts = [*(earlier.alerts if earlier else ()), *added]
    worst = sorted(alerts, key=lambda each: (each.event == "ended", rank(each.severity)))[:_MOST_IN_DIGEST]
    return Alert(
        id=f"digest-{now:%y%m%d%H%M%S%f}",
        kind="digest",
        severity=worst[0].severity,
        title=wording.plural(count, "more alert"),
        summary="There were too many to send one by one. The worst come first.",
        url=f"{address}/",
        started_at=earlier.started_at if earlier else now,
        count=count,
        alerts=worst,
    )


def describe_test(address: str) -> Alert:
    alert_id = f"test-{uuid.uuid4().hex[:12]}"
    return Alert(
        id=alert_id,
        kind="test",
        severity="error",
        title="Alerts from whydown reach this receiver",
        summary="Someone ran whydown alerts test. Nothing is wrong.",
        url=f"{address}/",
        started_at=datetime.now(UTC),
        labels={"alertname": "WhydownTest", "alert_id": alert_id, "severity": "error"},
    )


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
