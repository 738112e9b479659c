"""Runs a follower for each resource and namespace, and one sender."""

import logging
import threading
from collections.abc import Callable, Sequence

from whydown.client import Client, ServerError
from whydown.watching.api import REVISION_KINDS, Api, Source
from whydown.watching.follower import Follower
from whydown.watching.outbox import Outbox
from whydown.watching.selection import Selection
from whydown.watching.services import report_services

log = logging.getLogger(__name__)


def sources_of(namespaces: Sequence[str], *, nodes: bool, revisions: bool) -> list[Source]:
    places = list(dict.fromkeys(namespaces)) or [""]
    resources = ("pods", "events", *(REVISION_KINDS if revisions else ()))
    sources = [Source(resource, namespace) for resource in resources for namespace in places]
    return [*sources, Source("nodes")] if nodes else sources


def watch_cluster(
    new_api: Callable[[], Api],
    sources: Sequence[Source],
    selection: Selection,
    server: Client,
    cluster: str | None,
    stop: threading.Event,
) -> None:
    """Returns after `stop`. Raises ApiError if there are no credentials, and ServerError if the server refuses."""
    outbox = Outbox()
    followers = {source: Follower(new_api(), source, selection, outbox) for source in sources}
    faults: list[Exception] = []

    def follow(source: Source) -> None:
        if source.resource == "events":
            followers[Source("pods", source.namespace)].has_tried.wait()
        try:
            followers[source].run(stop)
        except Exception as error:
            # Stop altogether: with one thread dead, the watcher would look healthy but miss changes.
            faults.append(error)
            stop.set()

    for source in sources:
        threading.Thread(target=follow, args=(source,), name=str(source), daemon=True).start()
        if source.resource == "pods":
            arguments = new_api(), source.namespace, server, cluster, stop
            threading.Thread(target=report_services, args=arguments, name="services", daemon=True).start()
    try:
        outbox.send(server, cluster, selection.excludes, stop)
    except ServerError as error:
        if not error.may_pass:
            raise
        log.warning("Stopping with changes unsent, as %s. The next start lists everything again.", error)
    finally:
        stop.set()
    if faults:
        raise faults[0]
