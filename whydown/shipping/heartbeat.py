"""Tells the server that a silent log is still followed, so that its silence can count as a stall."""

import time
from collections.abc import Iterable

from whydown.client import ServerError
from whydown.shipping.ledger import Part
from whydown.shipping.sender import Sender

_EVERY_SECONDS = 3.0
_MOST_AT_ONCE = 20


class Heartbeat:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._due = 0.0
        self._last_run = ""

    def beat(self, ends: Iterable[Part]) -> None:
        """Takes an empty part at the end of each log that is sent in full. If there are many, they take turns."""
        if time.monotonic() < self._due:
            return
        for end in sorted(ends, key=lambda end: (end.run <= self._last_run, end.run))[:_MOST_AT_ONCE]:
            if self._sender.stop.is_set():
                break
            self._last_run = end.run
            try:
                self._sender.send_once(end)
            except ServerError:
                break  # No line is lost, and the next beat says the same.
        self._due = time.monotonic() + _EVERY_SECONDS
