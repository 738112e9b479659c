"""Says what an alert is about."""

import uuid
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from classifier.changes.wording import in_brief
from classifier.incidents import wording
from classifier.incidents.incident import CONDITIONS, OVER
from store.incidents.stored import StoredIncident
from whydown.alerts.alert import Alert, Member, rank

_MOST_EVIDENCE = 5
_LONGEST_LINE = 400
_MOST_NAMED = 5
_MOST_IN_DIGEST = 20


def describe_incidents(members: Sequence[StoredIncident], lead: StoredIncident, address: str, now: datetime) -> Alert:
    """An outage has its lead's title, evidence and fix, and the severity and condition of its worst members."""
    count = sum(each.count for each in members)
    places = {wording.place(each) for each in members}
    is_explained = any(each.title != lead.title for each in members)
    fallout = places - {wording.place(lead)} if is_explained else set()
    if fallout:
        summary = f"{wording.place(lead)}, with fallout in {_named(fallout)}"
    elif len(members) > 1:
        summary = f"{wording.plural(count, 'failure')} in {_named(places)}"
    else:
        pattern = wording.PATTERN_NAMES.get(lead.pattern)
        summary = f"{wording.place(lead)}: {f'{pattern}, ' if pattern else ''}{wording.frequency(lead)}"
    alert = Alert(
        id=f"{lead.id}-{now:%y%m%d%H%M%S%f}",
        kind="incident",
        severity=min((each.severity for each in members), key=rank),
        title=lead.title,
        cause=lead.cause.id,
        cluster=lead.cluster,
        namespace=lead.namespace,
        workload=lead.workload,
        summary=summary,
        evidence=[shorten(line.text, _LONGEST_LINE) for line in lead.evidence[:_MOST_EVIDENCE]],
        remedy=lead.remedy,
        changes=lead.changes,
        what_changed=[shorten(line, _LONGEST_LINE) for line in in_brief(lead)],
        url=f"{address}/incidents/{lead.id}",
        group=lead.group,
        incidents=[Member(each.id, each.namespace, each.workload) for each in members],
        started_at=now,
        count=count,
        fallout=len(fallout),
    )
    worst = _worst(members)
    alike = {wording.place(each) for each in members if each.condition == worst.condition}
    headline = _headline(worst, now).of_group(len(alike), len(places))
    return _led_by(str(headline), worst, alert)


def _named(places: Collection[str]) -> str:
    rest = f" and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
    return f"{wording.plural(len(places), 'workload')}: {', '.join(sorted(places)[:_MOST_NAMED])}{rest}"


def describe_folding(alert: Alert, outage: Alert, now: datetime) -> Alert:
    """Ends an alert that turned out to be part of an outage that has another, and names the real cause."""
    why = f"Part of another alert: {shorten(outage.title, 90)} ({outage.workload})"
    return _led_by(why, None, replace(alert, event="ended", ended_at=now, url=outage.url))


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
        id=earlier.id if earlier else f"digest-{now:%y%m%d%H%M%S%f}",
        kind="digest",
        severity=worst[0].severity,
        title=wording.plural(count, "more alert"),
        summary="There were too many to send one by one. The worst come first.",
        url=f"{address}/",
        started_at=earlier.started_at if earlier else now,
        count=count,
        alerts=worst,
    )


def describe_end_of_digest(digest_id: str, address: str, now: datetime) -> Alert:
    return Alert(
        id=digest_id,
        kind="digest",
        event="ended",
        severity="error",
        title="More alerts",
        summary="All the alerts in this digest have ended.",
        url=f"{address}/",
        started_at=now,
        ended_at=now,
    )


def describe_test(address: str) -> Alert:
    """It is as long as the longest real alerts, so that a receiver that would refuse those refuses it too."""
    alert_id = f"test-{uuid.uuid4().hex[:12]}"
    return Alert(
        id=alert_id,
        kind="test",
        severity="error",
        title="Alerts from whydown reach this receiver",
        summary="Someone ran whydown alerts test. Nothing is wrong.",
        evidence=[shorten("A line of the log would be here. " * 20, _LONGEST_LINE)] * _MOST_EVIDENCE,
        remedy="\n\n".join(["Nothing needs fixing. This only makes the test as long as a real alert. " * 4] * 12),
        url=f"{address}/",
        started_at=datetime.now(UTC),
        labels={"alertname": "WhydownTest", "alert_id": alert_id, "severity": "error"},
    )


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
