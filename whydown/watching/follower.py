"""Follows one resource: lists it, watches from there, and lists it again when the watch cannot resume."""

import logging
import random
import threading
import time
from datetime import UTC, datetime
from http import HTTPStatus

from whydown.watching.api import Api, ApiError, Object, Source
from whydown.watching.outbox import Outbox
from whydown.watching.rights import explain_refusal
from whydown.watching.selection import Selection

log = logging.getLogger(__name__)
_RELIST_SECONDS = 3600
_SHORTEST_PAUSE = 0.25
_LONGEST_PAUSE = 15.0


class Follower:
    def __init__(self, api: Api, source: Source, selection: Selection, outbox: Outbox) -> None:
        self.has_tried = threading.Event()
        """Set once the first listing has finished or failed."""
        self._api = api
        self._source = source
        self._selection = selection
        self._outbox = outbox
        self._version = ""
        self._listed = 0.0
        self._trouble: int | None = None

    def run(self, stop: threading.Event) -> None:
        pause = _SHORTEST_PAUSE
        while not stop.is_set():
            before = self._version
            try:
                if not self._version or time.monotonic() - self._listed > _RELIST_SECONDS:
                    self._list()
                    self.has_tried.set()
                self._watch()
                self._note_recovery()
            except ApiError as error:
                self.has_tried.set()
                self._note_trouble(error)
            pause = _SHORTEST_PAUSE if self._version not in ("", before) else min(_LONGEST_PAUSE, 1.5 * pause)
            stop.wait(pause * random.uniform(0.5, 1))

    def _list(self) -> None:
        began, uids, version = datetime.now(UTC), [], ""
        for page in self._api.pages(self._source):
            version = page["metadata"]["resourceVersion"]
            for found in page["items"] or ():
                uids.append(found["metadata"]["uid"])
                self._offer("ADDED", found)
        if self._source.resource == "pods":
            self._outbox.add_census({"namespace": self._source.namespace, "time": began.isoformat(), "uids": uids})
        self._version, self._listed, self._trouble = version, time.monotonic(), None
        log.info("Following %s: %d now", self._source, len(uids))

    def _watch(self) -> None:
        for change in self._api.changes(self._source, self._version):
            self._note_recovery()
            if change["type"] != "BOOKMARK":
                self._offer(change["type"], change["object"])
            self._version = change["object"]["metadata"]["resourceVersion"]

    def _offer(self, kind: str, found: Object) -> None:
        if trimmed := self._selection.choose(self._source.resource, found, deleted=kind == "DELETED"):
            self._outbox.add_change(kind, trimmed)

    def _note_trouble(self, error: ApiError) -> None:
        """Says each kind of trouble once, however long it lasts."""
        # Our resourceVersion has expired or, after a restore of etcd, is ahead of the server's.
        if error.status == HTTPStatus.GONE or "Too large resource version" in str(error):
            log.info("The watch of %s cannot resume, so they are listed again", self._source)
            self._version = ""
        elif error.status != self._trouble:
            self._trouble = error.status
            if error.status == HTTPStatus.FORBIDDEN:
                log.error("%s", explain_refusal(self._source, str(error)))
            elif error.status == HTTPStatus.UNAUTHORIZED:
                log.warning("Kubernetes refuses the credentials for %s; reading them again", self._source)
            else:
                log.warning("Cannot follow %s: %s; trying again", self._source, error)

    def _note_recovery(self) -> None:
        if self._trouble is not None:
            log.info("Following %s again", self._source)
            self._trouble = None
