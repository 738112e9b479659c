"""Turns what the classifier gave into an incident's columns."""

from collections import Counter
from datetime import datetime
from typing import Any

import msgspec

from classifier.catalog import Catalog
from classifier.incidents.group import Case
from classifier.incidents.incident import UNKNOWN, Incident
from classifier.records import EPISODE_GAP, Sources
from ingest.timestamps import to_datetime

_TARGET_FACTS = ("identity", "bucket", "repo", "host")
MAY_BLAME_NODE = "may_blame_node"
"""A key of the stored body, so that reading an incident needs no catalog."""
_LATEST_BUCKETS = 14 * 48


def row_of(found: Case, catalog: Catalog, now: datetime) -> dict[str, Any]:
    incident = found.incident
    shared = cause.shared if (cause := catalog.causes.get(incident.cause.id)) else ""
    body = msgspec.json.decode(msgspec.json.encode(incident).replace(b"\\u0000", b"\\ufffd"))
    if shared == "node":
        body[MAY_BLAME_NODE] = True
    buckets: Counter[int] = Counter()
    tallies, unlogged = set(), []
    for entry in found.entries:
        tally, run_id = entry.tally, entry.summary.run.key
        buckets[tally.bucket or tally.seen // EPISODE_GAP] += tally.count
        if entry.summary.tallies.get(tally.key) is tally:
            tallies.add((run_id, tally.fingerprint, int(tally.role)))
        else:
            unlogged.append((run_id, tally.last, tally.sample.position))
    seen = max(entry.tally.seen for entry in found.entries)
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
        "pattern": incident.pattern,
        "model": _storable(incident.model or ""),
        "search": _storable("\n".join(filter(None, [*texts, *(line.text for line in incident.evidence)])).lower()),
        "target": _storable(_target(incident, shared)),
        "nodes": incident.nodes,
        "count": incident.count,
        "pod_count": len(incident.pods),
        "first_seen": incident.first_seen,
        "last_seen": incident.last_seen,
        "buckets": [list(item) for item in sorted(buckets.items())[-_LATEST_BUCKETS:]],
        "sources": msgspec.msgpack.encode(Sources(sorted(tallies), sorted(unlogged))),
        "active_at": to_datetime(seen) if seen else now,
    }


def _target(incident: Incident, shared: str) -> str:
    """Names what the incidents of one outage have in common."""
    if incident.cause.id == UNKNOWN:
        return ""
    for name in _TARGET_FACTS:
        if value := incident.facts.get(name):
            return f"{name} {value if isinstance(value, str) else value[0]}"
    if shared == "token":
        return "a token"
    return f"node {incident.nodes[0]}" if shared == "node" and len(incident.nodes) == 1 else ""


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")
