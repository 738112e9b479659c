"""Prometheus Alertmanager, through its v2 API."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from whydown.alerts import plain_text
from whydown.alerts.alert import Alert
from whydown.alerts.receivers.endpoint import Endpoint

_PATH = "/api/v2/alerts"
# Long enough that an upgrade of whydown resolves nothing.
_VALID_FOR = timedelta(minutes=30)
_TEST_VALID_FOR = timedelta(minutes=2)


class Alertmanager:
    hears_of_ends = True

    def __init__(self, url: str, token: str = "") -> None:
        self._endpoint = Endpoint(url, token)
        base = self._endpoint.url
        self._endpoint.url = base.copy_with(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH)

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        self._endpoint.post(msgspec.json.encode([_postable(alert) for alert in alerts]), {})


def _postable(alert: Alert) -> dict[str, Any]:
    # Alertmanager's templates pass labels and annotations on to Slack as they are.
    annotations = {
        "summary": plain_text.defuse(alert.title),
        "description": plain_text.defuse(alert.summary),
        "evidence": "\n".join(map(plain_text.defuse, alert.evidence)),
        "what_changed": "\n".join(map(plain_text.defuse, alert.what_changed)),
        "remedy": plain_text.fix(alert),
        "url": alert.url,
    }
    valid_until = datetime.now(UTC) + (_TEST_VALID_FOR if alert.kind == "test" else _VALID_FOR)
    return {
        "labels": {name: plain_text.defuse(value) for name, value in alert.labels.items()},
        "annotations": {name: value for name, value in annotations.items() if value},
        "startsAt": alert.started_at,
        "endsAt": max(alert.started_at, alert.ended_at or valid_until),
        "generatorURL": alert.url,
    }
