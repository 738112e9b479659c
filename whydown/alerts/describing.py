"""Says what an alert is about."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime

from classifier.incidents import wording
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
    return Alert(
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
