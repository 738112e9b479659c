"""Puts one receiver's news in the outbox, and what is beyond its cap in a digest."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec
import sqlalchemy as sa

from store.alerts import outbox
from whydown.alerts.alert import Alert, rank
from whydown.alerts.announcer import Firing
from whydown.alerts.config import AlertConfig
from whydown.alerts.describing import describe_digest, describe_end_of_digest

_DIGEST = "digest"


class Cap:
    """One round for one receiver. Make it before the round changes `firing`."""

    def __init__(
        self, connection: sa.Connection, config: AlertConfig, name: str, firing: Mapping[str, Firing], now: datetime
    ) -> None:
        self._connection = connection
        self._config = config
        self._name = name
        self._receiver = config.receivers[name]
        self._firing = firing
        self._now = now
        self._digest_of = {key: each.digest for key, each in firing.items()}

    def post(self, news: Sequence[Alert], address: str) -> None:
        wanted = [each for each in news if self._receiver.send_ended or not each.ended_at]
        if not wanted:
            return
        cap = self._config.cap if self._receiver.cap is None else self._receiver.cap
        room = cap - outbox.count_lately(self._connection, self._name, self._config.cap_window) if cap else len(wanted)
        held = []
        for alert in sorted(wanted, key=lambda each: (bool(each.ended_at), rank(each.severity))):
            if self._is_never_held(alert) or (room > 0 and not alert.ended_at):
                self._enqueue(alert.id, alert, self._now)
                self._note_digest([alert], None)
                room -= 1
            elif not (alert.ended_at and self._receiver.is_pager):
                held.append(alert)
        if held:
            self._add_to_digest(held, address)
        if self._receiver.is_pager and self._receiver.send_ended:
            self._close_spent_digests(address)

    def _is_never_held(self, alert: Alert) -> bool:
        """That is the first page of what is down, and the end of whatever had a message of its own."""
        had_its_own = alert.id in self._digest_of and not self._digest_of[alert.id]
        if alert.ended_at:
            return had_its_own
        return not had_its_own and (alert.condition == "down" or alert.severity == "critical")

    def _add_to_digest(self, alerts: list[Alert], address: str) -> None:
        earlier, due_at = None, self._now + self._config.wait
        if untried := outbox.withdraw_untried(self._connection, self._name, _DIGEST):
            earlier, due_at = msgspec.convert(untried[0][0], Alert), untried[1]
        elif last := outbox.last_sent(self._connection, self._name, _DIGEST):
            due_at = max(due_at, last + self._config.cap_window)
        digest = describe_digest(earlier, alerts, address, self._now)
        self._enqueue(_DIGEST, digest, due_at)
        self._note_digest([each for each in alerts if each.id not in self._digest_of], digest.id)

    def _close_spent_digests(self, address: str) -> None:
        """At a pager a digest is an alert too, which ends with the last of those in it."""
        spent = set(filter(None, self._digest_of.values())) - {each.digest for each in self._firing.values()}
        if spent and (untried := outbox.withdraw_untried(self._connection, self._name, _DIGEST)):
            waiting = msgspec.convert(untried[0][0], Alert)
            if waiting.id not in spent:
                self._enqueue(_DIGEST, waiting, untried[1])
            spent.discard(waiting.id)
        for key in sorted(spent):
            self._enqueue(key, describe_end_of_digest(key, address, self._now), self._now)

    def _note_digest(self, alerts: Sequence[Alert], digest_id: str | None) -> None:
        for alert in alerts:
            if alert.id in self._firing:
                self._firing[alert.id].digest = digest_id

    def _enqueue(self, topic: str, alert: Alert, due_at: datetime) -> None:
        outbox.enqueue(self._connection, self._name, topic, msgspec.to_builtins([alert]), due_at)
