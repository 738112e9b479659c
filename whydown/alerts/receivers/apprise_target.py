"""Slack, mail and the other services that Apprise knows. It sends what it is given, however long, so this fits it."""

import re
from collections.abc import Sequence

import apprise
from apprise.conversion import convert_between

from whydown.alerts import plain_text
from whydown.alerts.alert import Alert
from whydown.alerts.receivers.apprise_service import notify, service_of

_TEXT = apprise.NotifyFormat.TEXT
_TEAMS = "Power Automate / Workflows (for MSTeams)"
# People read these, so one more message is no second page and breaks no program.
_CHATS = {"Slack", "Discord", "Telegram", "Mattermost", "Google Chat", "Zulip", "Matrix", "E-Mail", _TEAMS}
# These render Markdown in what Apprise hands them as plain text.
_RENDER_TEXT = {"Discord", "Fluxer", "Guilded", "Mattermost", "Zulip"}
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#]")
# Apprise says 1,000. Teams takes 28 KB, which this many characters stay under even if JSON escapes them all.
_BODY_LIMITS = {_TEAMS: 4000}
# What Apprise puts around a title that it joins to the body.
_JOINT = len("<b></b><br />\r\n")


class AppriseTarget:
    def __init__(self, url: str) -> None:
        self._service = service = service_of(url)
        self._format = service.resolve_format(_TEXT)
        name = str(service.service_name)
        self._needs_escapes = self._format == _TEXT and name in _RENDER_TEXT
        self._limit = _BODY_LIMITS.get(name, service.body_maxlen)
        self._has_one_limit = service.title_maxlen <= 0 or service.overflow_amalgamate_title
        self.hears_of_ends = name in _CHATS

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        (alert,) = alerts
        # A text message has room for little more than the heading and the link.
        room = max(self._limit - len(alert.url) - _JOINT, self._limit // 2) if self._has_one_limit else self._limit
        title = plain_text.heading(alert, min(room, self._service.title_maxlen or room))
        left = self._limit - (self._size(title) + _JOINT if self._has_one_limit else 0)
        is_split = self._service.overflow_mode == apprise.OverflowMode.SPLIT

        def body(details: str) -> str:
            escaped = _MARKDOWN.sub(r"\\\g<0>", details) if self._needs_escapes else details
            return f"{alert.url}\n{escaped}".rstrip()

        details = plain_text.details(alert, lambda text: is_split or self._size(body(text)) <= left)
        notify(self._service, title, body(details), _type_of(alert))

    def _size(self, text: str) -> int:
        """Gives its length as it will be sent, with the service's escapes."""
        converted = convert_between(_TEXT, self._format, text)  # type: ignore[no-untyped-call]
        return plain_text.size(self._service.dialect_convert(converted, self._format))


def _type_of(alert: Alert) -> apprise.NotifyType:
    if alert.kind == "test":
        return apprise.NotifyType.INFO
    if alert.ended_at:
        return apprise.NotifyType.SUCCESS
    return apprise.NotifyType.FAILURE if alert.severity == "critical" else apprise.NotifyType.WARNING
