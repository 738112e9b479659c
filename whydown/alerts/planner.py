"""Fills the outbox. A round is one transaction under one lock, so replicas take turns and a crash loses nothing."""

import logging
from collections import Counter
from datetime import datetime, timedelta
from typing import cast

import msgspec
import sqlalchemy as sa

from classifier.incidents import wording
from store.access.scope import EVERYTHING
from store.alerts import candidates, outbox
from store.alerts.candidates import Due
from store.alerts.firing import load_firing, save_firing
from store.alerts.watch import Watch, keep_watch
from store.database import locks
from store.incidents.search import leads_of, load_incidents
from whydown.alerts.alert import Alert, Event
from whydown.alerts.announcer import Announcer, Firing
from whydown.alerts.cap import Cap
from whydown.alerts.collectors import find_troubles
from whydown.alerts.config import AlertConfig
from whydown.settings import Settings

log = logging.getLogger(__name__)
GIVE_UP_AFTER = timedelta(days=1)
_RESEND_EVERY = timedelta(minutes=1)
_REVIEW_EVERY = timedelta(seconds=15)
_SHORTEST_BREAK, _LONGEST_BREAK = timedelta(seconds=3), timedelta(seconds=30)
_STATE = "state"


class Planner:
    def __init__(self, config: AlertConfig, settings: Settings, engine: sa.Engine) -> None:
        self._config = config
        self._settings = settings
        self._engine = engine
        self._reviewed_at: datetime | None = None

    def plan(self) -> None:
        config, silent_after = self._config, self._settings.silent_after
        with self._engine.begin() as connection:
            if not locks.try_take(connection, [locks.ALERTS]):
                return
            watch = keep_watch(connection, max(_SHORTEST_BREAK, min(_LONGEST_BREAK, silent_after / 2)))
            ended = candidates.take_notices(connection)
            candidates.start_waits(connection, config.wait, config.max_age)
            due = candidates.take_due(connection)
            is_time = not self._reviewed_at or watch.now - self._reviewed_at >= min(_REVIEW_EVERY, silent_after / 4)
            if ended or due or is_time:
                self._review(connection, watch, due, set(map(str, ended)))
                self._reviewed_at = watch.now

    def _review(self, connection: sa.Connection, watch: Watch, due: dict[int, Due], ended: set[str]) -> None:
        config, address, now = self._config, self._settings.address, watch.now
        for name, count in Counter(outbox.expire(connection, GIVE_UP_AFTER)).items():
            log.error("Gave up on %s that %s did not take within a day", wording.plural(count, "alert"), name)
        if not config.receivers:
            return
        stored = {name: load_firing(connection, name) for name in config.receivers}
        firing = {name: msgspec.convert(states, dict[str, Firing]) for name, states in stored.items()}
        members = {int(one.id) for own in firing.values() for each in own.values() for one in each.alert.incidents}
        deserving = set(candidates.deserving(connection, {*members, *due}))
        known = {each.id: each for each in load_incidents(connection, EVERYTHING, sorted(deserving | members))}
        known |= leads_of(connection, EVERYTHING, known.values())
        incidents = {key: each for key, each in known.items() if int(key) in deserving}
        arrivals = [each for key, each in incidents.items() if int(key) in due]
        troubles = find_troubles(connection, watch, self._settings.silent_after, config.max_age, address)
        for name, receiver in config.receivers.items():
            routed = [each for each in arrivals if name in config.receivers_of_incident(each)]
            candidates.note_told(connection, name, [int(each.id) for each in routed])
            cap = Cap(connection, config, name, firing[name], now)
            announcer = Announcer(firing[name], incidents, known, address, now)
            announcer.follow_incidents(ended)
            announcer.announce([(each, _event_for(name, due[int(each.id)])) for each in routed])
            announcer.follow_collectors(each for each in troubles if name in config.receivers_of_alert(each.alert))
            if receiver.alertmanager:
                self._post_state(connection, name, announcer, now)
            else:
                cap.post(announcer.news, address)
            save_firing(connection, name, stored[name], msgspec.to_builtins(announcer.firing))

    def _post_state(self, connection: sa.Connection, name: str, announcer: Announcer, now: datetime) -> None:
        """Alertmanager groups and limits by itself, and forgets what is not sent again."""
        changed = [*announcer.relabelled, *announcer.news]
        last = outbox.last_sent(connection, name, _STATE)
        if changed or (announcer.firing and (not last or now - last >= _RESEND_EVERY)):
            ends = [each for each in changed if each.ended_at]
            alerts = [*ends, *(each.alert for each in announcer.firing.values())]
            outbox.enqueue(connection, name, _STATE, msgspec.to_builtins(_with_unsent(connection, name, alerts)), now)


def _event_for(receiver: str, due: Due) -> Event:
    """What comes back is new to a receiver that never heard of it."""
    return "new" if due.event == "regressed" and receiver not in due.told else cast(Event, due.event)


def _with_unsent(connection: sa.Connection, name: str, alerts: list[Alert]) -> list[Alert]:
    """Folds in the state that still waits, so that an outage leaves one message behind and not hundreds."""
    untried = outbox.withdraw_untried(connection, name, _STATE)
    earlier = msgspec.convert(untried[0], list[Alert]) if untried else []
    return list({frozenset(each.labels.items()): each for each in [*earlier, *alerts]}.values())
