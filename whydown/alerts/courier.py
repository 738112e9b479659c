"""Empties the outbox. Each receiver has a thread of its own, so a dead one delays no other."""

import logging
import threading
from collections.abc import Mapping
from datetime import timedelta

import msgspec
import sqlalchemy as sa

from classifier.incidents import wording
from store.alerts import outbox
from store.database.connection import OUTAGES, reason
from whydown.alerts.alert import Alert
from whydown.alerts.receivers import DeliveryError, Receiver

log = logging.getLogger(__name__)
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=2), timedelta(minutes=5)


class Courier:
    def __init__(self, receivers: Mapping[str, Receiver], engine: sa.Engine) -> None:
        self._receivers = receivers
        self._engine = engine
        self._threads: dict[str, threading.Thread] = {}

    def dispatch(self) -> list[threading.Thread]:
        """Starts on what is due, without waiting for it, and gives the threads that it started."""
        with self._engine.connect() as connection:
            names = outbox.receivers_with_mail(connection) & self._receivers.keys()
        idle = [name for name in names if name not in self._threads or not self._threads[name].is_alive()]
        for name in idle:
            self._threads[name] = threading.Thread(target=self._drain, args=(name,), name=f"To {name}", daemon=True)
            self._threads[name].start()
        return [self._threads[name] for name in idle]

    def _drain(self, name: str) -> None:
        try:
            while self._deliver_next(name):
                pass
        except OUTAGES as error:
            log.warning("Alerts to %s wait for the database: %s", name, reason(error))

    def _deliver_next(self, name: str) -> bool:
        with self._engine.begin() as connection:
            parcel = outbox.lease(connection, name)
        if not parcel:
            return False
        try:
            self._receivers[name].send(parcel.delivery_id, msgspec.convert(parcel.payload, list[Alert]))
        except DeliveryError as error:
            pause = pause_after(parcel.attempts)
            with self._engine.begin() as connection:
                outbox.postpone(connection, parcel, pause)
            log.warning("An alert did not reach %s: %s. Next try in %s", name, error, wording.duration(pause))
            return False
        with self._engine.begin() as connection:
            outbox.finish(connection, parcel)
        log.log(logging.INFO if parcel.attempts > 1 else logging.DEBUG, "An alert reached %s", name)
        return True


def pause_after(attempts: int) -> timedelta:
    return min(_LONGEST_PAUSE, _FIRST_PAUSE * (1 << min(attempts - 1, 10)))
