"""Decides which objects are worth sending."""

import time
from collections.abc import Callable

from ingest.collectors.kubernetes import gpus_of
from ingest.masking.masker import Masker
from ingest.naming.rules import EXCLUDE_LABEL
from whydown.watching.api import REVISION_KINDS, Object
from whydown.watching.trimming import trim_event, trim_node, trim_pod, trim_revision

PLUGIN_RESTART_SECONDS = 120
_MOST_EXCLUDED = 20_000
_ROUTINE_REASONS = {"Pulling", "Pulled", "Created", "Started"}


class Selection:
    def __init__(self, clock: Callable[[], float] = time.monotonic, *, arguments: Masker | None = None) -> None:
        """With a masker for them, containers' arguments are sent too."""
        self._clock = clock
        self._arguments = arguments
        self._excluded: dict[str, None] = {}
        self._without_gpus_since: dict[str, float] = {}

    def choose(self, resource: str, found: Object, *, deleted: bool = False) -> Object | None:
        """Gives what may be sent of the object, if anything."""
        if resource == "pods":
            return self._pod(found)
        if resource == "nodes":
            return self._node(found, deleted)
        if resource in REVISION_KINDS:
            return None if _is_excluded(found) else trim_revision(REVISION_KINDS[resource], found)
        return None if deleted else self._event(found)

    def excludes(self, pod_uid: str) -> bool:
        """An Event has no labels, so only its pod tells whether it is about whydown itself."""
        return pod_uid in self._excluded

    def _pod(self, pod: Object) -> Object | None:
        uid = pod["metadata"]["uid"]
        self._excluded.pop(uid, None)
        if not _is_excluded(pod):
            return trim_pod(pod, self._arguments)
        # A pod's Events outlive it, so its uid stays here after deletion, until the table is full.
        self._excluded[uid] = None
        if len(self._excluded) > _MOST_EXCLUDED:
            self._excluded.pop(list(self._excluded)[0], None)  # noqa: RUF015 - a copy, as other threads add to it
        return None

    def _node(self, node: Object, deleted: bool) -> Object | None:
        uid, (allocatable, capacity) = node["metadata"]["uid"], gpus_of(node)
        since = self._without_gpus_since.pop(uid, self._clock())
        if deleted or allocatable >= capacity:
            return None
        if allocatable:
            return trim_node(node)
        # Every restart of the kubelet or the device plugin takes all of a node's GPUs away for a moment.
        self._without_gpus_since[uid] = since
        return trim_node(node) if self._clock() - since >= PLUGIN_RESTART_SECONDS else None

    def _event(self, event: Object) -> Object | None:
        kind = event["involvedObject"].get("kind")
        # The kubelet reports a probe's kill and an image's back-off as Normal.
        telling = kind in ("Pod", "PersistentVolumeClaim") and event.get("reason") not in _ROUTINE_REASONS
        return trim_event(event) if event.get("type") == "Warning" or telling else None


def _is_excluded(found: Object) -> bool:
    return (found["metadata"].get("labels") or {}).get(EXCLUDE_LABEL) == "true"
