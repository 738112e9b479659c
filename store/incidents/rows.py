"""Turns what the classifier gave into an incident's columns."""

from typing import Any, NamedTuple

import msgspec

from classifier.catalog import Catalog
from classifier.incidents.cases import Case
from classifier.incidents.episodes import Piece
from classifier.incidents.ties import may_blame_node, target_of, ties_of
from ingest.timestamps import to_datetime
from store.incidents.closed import sources_of
from store.incidents.review import Review
from store.outages.joining import TIES

MAY_BLAME_NODE = "may_blame_node"
"""A key of the stored body, so that reading an incident needs no catalog."""


class LastFailure(NamedTuple):
    """The latest failure of a pod of the current revision. See `Tally`."""

    time: int
    seen: int
    received: int


def last_failure(fingerprint: str, review: Review) -> LastFailure | None:
    entries = [entry for piece in review.read if piece.fingerprint == fingerprint for entry in piece.entries]
    current = [entry.tally for entry in entries if not review.life.pods.is_superseded(entry.summary.run.pod)]
    tally = max(current, key=lambda tally: tally.seen, default=None)
    return LastFailure(tally.last, tally.seen, tally.received) if tally else None


def row_of(found: Case, still_open: list[Piece], catalog: Catalog, now: int) -> dict[str, Any]:
    incident = found.incident
    sources = sources_of(piece for piece in still_open if piece.fingerprint == incident.fingerprint)
    encoded = msgspec.json.encode(vars(incident) | {TIES: ties_of(found, catalog)})
    body = msgspec.json.decode(encoded.replace(b"\\u0000", b"\\ufffd"))
    if (cause := catalog.causes.get(incident.cause.id)) and may_blame_node(cause):
        body[MAY_BLAME_NODE] = True
    texts = [incident.title, incident.cause.id, incident.workload, incident.namespace, incident.model, *incident.pods]
    return {
        "cluster": incident.cluster,
        "namespace": incident.namespace or "",
        "workload": incident.workload,
        "fingerprint": incident.fingerprint,
        "body": body,
        "title": _storable(incident.title),
        "cause": incident.cause.id,
        "severity": incident.severity,
        "condition": incident.condition,
        "pattern": incident.pattern,
        "model": _storable(incident.model or ""),
        "search": _storable("\n".join(filter(None, [*texts, *(line.text for line in incident.evidence)])).lower()),
        "target": _storable(target_of(found, catalog)),
        "nodes": incident.nodes,
        "count": incident.count,
        "pod_count": len(incident.pods),
        "first_seen": incident.first_seen,
        "last_seen": incident.last_seen,
        "sources": msgspec.msgpack.encode(sources),
        "active_at": to_datetime(found.course.seen or now),
    }


def half_hours_of(found: Case) -> list[tuple[int, int]]:
    return sorted(found.course.half_hours.items())


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")
