"""Finds the collectors that have fallen silent or are being refused."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from classifier.incidents import wording
from store.access.scope import EVERYTHING
from store.alerts.watch import Watch, arrivals_of_old_logs, oldest_unread
from store.logs.turned_away import list_turned_away
from store.reports.health import list_collectors
from whydown.alerts.alert import Alert

SILENT, REFUSED = "collector.silent", "collector.refused"
_GONE_AFTER = timedelta(days=1)
_LEAST_REFUSALS = 3
# That is whydown's own trouble, and collectors try again. If it lasts, they count as silent.
_OWN_OUTAGE = "unavailable"
_SILENT_FIX = (
    "Check that the node is up, that its collector runs, and what the collector's own log says about reaching whydown."
    " If the node was removed, or its pods have nothing to log, nothing is wrong."
)
_TOKEN_FIX = "Give the collector a valid token for its cluster: `whydown token create NAME --scope ingest`."
_REFUSAL_FIXES = {
    "unauthorized": _TOKEN_FIX,
    "forbidden": _TOKEN_FIX,
    "too_large": "Make the collector send smaller batches.",
    "stalled": "Check the network, and any proxy, between the collector and whydown.",
}
_FORMAT_FIX = "Check the collector's route, format and compression against the error above."


@dataclass(frozen=True)
class Trouble:
    alert: Alert
    is_sure: bool
    """A doubtful one keeps its alert firing, but starts none."""


def find_troubles(
    connection: sa.Connection, watch: Watch, silent_after: timedelta, max_age: timedelta, address: str
) -> list[Trouble]:
    url = f"{address}/workloads"
    return [*_silent(connection, watch, silent_after, max_age, url), *_refused(connection, watch, silent_after, url)]


def _silent(
    connection: sa.Connection, watch: Watch, silent_after: timedelta, max_age: timedelta, url: str
) -> Iterator[Trouble]:
    known_until = oldest_unread(connection) or watch.now
    silent = [
        each
        for each in list_collectors(connection, EVERYTHING, silent_after)
        if each.silent and watch.now - each.last_at < silent_after + _GONE_AFTER
    ]
    loaded_once = arrivals_of_old_logs(connection, {each.last_at for each in silent}, max_age)
    for each in silent:
        name = f"node {each.node} in cluster {each.cluster}" if each.node else f"cluster {each.cluster}"
        alert = Alert(
            id=_id_of(SILENT, each.cluster, each.node),
            kind="collector",
            severity="error",
            title=f"No logs are arriving from {name}",
            cause=SILENT,
            cluster=each.cluster,
            node=each.node,
            summary=f"The last came {wording.duration(watch.now - each.last_at)} ago. Failures there go unseen.",
            remedy=_SILENT_FIX,
            url=url,
            started_at=watch.now,
        )
        seen_silent_for = known_until - max(each.last_at, watch.since)
        yield Trouble(alert, seen_silent_for >= silent_after and each.last_at not in loaded_once)


def _refused(connection: sa.Connection, watch: Watch, span: timedelta, url: str) -> Iterator[Trouble]:
    for each in list_turned_away(connection, EVERYTHING, span):
        if each.unit == "lines" or each.reason == _OWN_OUTAGE:
            continue
        alert = Alert(
            id=_id_of(REFUSED, each.reason, each.cluster, each.namespace, each.workload),
            kind="collector",
            severity="error",
            title=f"A collector's logs are being refused: {each.reason.replace('_', ' ')}",
            cause=REFUSED,
            cluster=each.cluster,
            namespace=each.namespace,
            workload=each.workload,
            summary=f"{wording.plural(each.count, 'request')} refused. Failures in those logs go unseen.",
            evidence=[each.detail] if each.detail else [],
            remedy=_REFUSAL_FIXES.get(each.reason, _FORMAT_FIX),
            url=url,
            started_at=watch.now,
            count=each.count,
        )
        yield Trouble(alert, each.count >= _LEAST_REFUSALS)


def _id_of(*parts: str | None) -> str:
    return "collector-" + hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
