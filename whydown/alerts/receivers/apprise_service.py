"""Makes Apprise's client for a URL, and sends through it."""

import logging
import re

import apprise

from whydown.alerts.receivers import DeliveryError

# Their messages quote addresses and answers, which may hold secrets.
for _name in ("apprise", "urllib3"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())

_TIMEOUT_SECONDS = 30
_STATUS = re.compile(r"\berror=([1-5]\d\d)\b")
_ASSET = apprise.AppriseAsset(app_id="whydown", app_desc="whydown", app_url="", image_url_mask="")


def service_of(url: str) -> apprise.NotifyBase:
    service = apprise.Apprise.instantiate(url, asset=_ASSET)
    if not service:
        raise ValueError("Apprise does not know this URL; see https://appriseit.com/services/ for each form")
    if not service.enabled:
        raise ValueError(f"Apprise needs another Python package for {service.service_name}")
    return service


def notify(service: apprise.NotifyBase, title: str, body: str, kind: apprise.NotifyType) -> None:
    """Told that the body is text, Apprise escapes it for the services that take HTML or Markdown."""
    with apprise.Apprise(service, asset=_ASSET).notify(
        title=title, body=body, body_format=apprise.NotifyFormat.TEXT, notify_type=kind, timeout=_TIMEOUT_SECONDS
    ) as result:
        if not result:
            raise DeliveryError(_why(result))


def _why(result: apprise.AppriseResult) -> str:
    said = " ".join(entry.message for entry in result.logs())
    if status := _STATUS.search(said):
        return f"it answered {status[1]}"
    if result.timeout_count:
        return f"no answer within {_TIMEOUT_SECONDS} s"
    return "cannot connect" if "connection error" in said.lower() else "Apprise could not send it; check the URL"
