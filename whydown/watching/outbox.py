"""Holds what the server has not yet acknowledged, and sends it in order."""

import json
import logging
import threading
from collections import deque
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from whydown.client import Client, ServerError
from whydown.watching.api import Object

log = logging.getLogger(__name__)
OBJECTS_PATH = "/api/v1/ingest/kubernetes"
CENSUS_PATH = "/api/v1/ingest/kubernetes/census"
_MOST_BYTES = 64 * 2**20
_BATCH_OBJECTS = 200
# Long enough, too, for a new pod to be seen before the first Event about it is sent.
_GATHER_SECONDS = 0.25


class _Item(NamedTuple):
    path: str
    body: bytes
    about: str = ""


class Outbox:
    """When it is full, adding waits. The API server then holds the changes, for as long as it can."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self.size = 0
        self._most_bytes = most_bytes
        self._items: deque[_Item] = deque()
        self._changed = threading.Condition()

    def add_change(self, kind: str, trimmed: Object) -> None:
        about = trimmed.get("involvedObject", {}).get("uid", "")
        self._add(_Item(OBJECTS_PATH, json.dumps({"type": kind, "object": trimmed}).encode(), about))

    def add_census(self, census: Object) -> None:
        self._add(_Item(CENSUS_PATH, json.dumps(census).encode()))

    def send(self, server: Client, cluster: str | None, excludes: Callable[[str], bool], stop: threading.Event) -> None:
        """Returns after `stop`, when all is sent. Raises ServerError for a refusal, or for an outage after `stop`."""
        while self._items or not stop.is_set():
            batch = self._next_batch()
            if len(batch) < _BATCH_OBJECTS:
                stop.wait(_GATHER_SECONDS)
            bodies = [item.body for item in batch if not excludes(item.about)]
            if bodies and batch[0].path == CENSUS_PATH:
                _send_census(server, bodies[0], cluster, stop)
            elif bodies:
                body = b'{"apiVersion":"v1","kind":"List","items":[%b]}' % b",".join(bodies)
                server.deliver(OBJECTS_PATH, body, {"cluster": cluster}, stop)
            with self._changed:
                self.size -= sum(len(self._items.popleft().body) for _ in batch)
                self._changed.notify_all()

    def _add(self, item: _Item) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.size < self._most_bytes)
            self._items.append(item)
            self.size += len(item.body)

    def _next_batch(self) -> list[_Item]:
        """Gives consecutive objects, or one census."""
        with self._changed:
            first = [self._items[index] for index in range(min(len(self._items), _BATCH_OBJECTS))]
        return list(takewhile(lambda item: item.path == OBJECTS_PATH, first)) or first[:1]


def _send_census(server: Client, body: bytes, cluster: str | None, stop: threading.Event) -> None:
    try:
        server.deliver(CENSUS_PATH, body, {"cluster": cluster}, stop)
    except ServerError as error:
        if error.status not in (404, 405):
            raise
        log.warning("Pods that vanished unseen cannot be reported, as %s", error)
