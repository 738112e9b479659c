"""PagerDuty and Opsgenie. All of an alert's messages go under one key, so it pages once and its end closes it."""

from collections.abc import Sequence
from typing import cast
from urllib.parse import quote

import apprise
import msgspec
from apprise.plugins import opsgenie, pagerduty

from whydown.alerts import plain_text
from whydown.alerts.alert import Alert
from whydown.alerts.describing import shorten
from whydown.alerts.receivers.apprise_service import notify, service_of
from whydown.alerts.receivers.endpoint import Endpoint

# Half of the 1,024 that PagerDuty takes, as it counts some characters twice.
_PAGERDUTY_SUMMARY = 512
# An event may have 512 KB, and JSON may take six bytes for a character.
_PAGERDUTY_DETAILS = 60_000
_OPSGENIE_MESSAGE = 130
_OPSGENIE_DESCRIPTION = 15_000


class PagerDuty:
    hears_of_ends = True

    def __init__(self, url: str) -> None:
        service_of(url)
        self._url = url

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        (alert,) = alerts
        service = cast("pagerduty.NotifyPagerDuty", service_of(self._url))
        service.dedup = _key_of(alert)
        service.action = pagerduty.PagerDutyAction.RESOLVE if alert.ended_at else pagerduty.PagerDutyAction.TRIGGER
        service.click = service.click or alert.url
        service.details["details"] = plain_text.details(alert, lambda text: plain_text.size(text) <= _PAGERDUTY_DETAILS)
        # The summary is the incident's title, and all that a phone call or a text message says.
        notify(service, "", shorten(f"{plain_text.heading(alert)} {alert.url}", _PAGERDUTY_SUMMARY), _type_of(alert))


class Opsgenie:
    hears_of_ends = True

    def __init__(self, url: str) -> None:
        service_of(url)
        self._url = url

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        (alert,) = alerts
        service = cast("opsgenie.NotifyOpsgenie", service_of(self._url))
        room = _OPSGENIE_DESCRIPTION - len(alert.url) - 1
        text = f"{alert.url}\n{plain_text.details(alert, lambda text: plain_text.size(text) <= room)}"
        if not alert.ended_at:
            service.alias, service.action = _key_of(alert), opsgenie.OpsgenieAlertAction.NEW
            notify(service, plain_text.heading(alert, _OPSGENIE_MESSAGE), text, _type_of(alert))
            return
        # Apprise closes only what the same process opened, and not by its alias.
        address = opsgenie.OPSGENIE_API_LOOKUP[cast("str", service.region_name)]
        Endpoint(f"{address}/{quote(_key_of(alert), safe='')}/close?identifierType=alias", "").post(
            msgspec.json.encode({"source": "whydown", "note": text}), {"Authorization": f"GenieKey {service.apikey}"}
        )


def _key_of(alert: Alert) -> str:
    """A collector's alert has the same id each time, and the end of the last must not close the next."""
    return f"whydown-{alert.id}" + (f"-{alert.started_at:%y%m%d%H%M%S}" if alert.kind == "collector" else "")


def _type_of(alert: Alert) -> apprise.NotifyType:
    return apprise.NotifyType.FAILURE if alert.severity == "critical" else apprise.NotifyType.WARNING
