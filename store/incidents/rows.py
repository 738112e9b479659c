"""Turns what the classifier gave into an incident's columns."""

from collections import Counter
from datetime import datetime
from typing import Any

import msgspec

from classifier.incidents.group import Case
from classifier.incidents.incident import UNKNOWN, Incident
from classifier.records import EPISODE_GAP, Sources
from ingest.timestamps import to_datetime

_TARGET_FACTS = ("identity", "bucket", "repo", "host")
# What goes wrong in these families may be the node's doing.
_NODE_FAMILIES = ("gpu.", "host.", "network.", "k8s.evicted", "k8s.sandbox", "k8s.volume")
# Tokens that expire within minutes of each other are very likely one, though a log seldom says which.
_SHARED_EVEN_IF_UNNAMED = "access.token-expired"
_LATEST_BUCKETS = 14 * 48


def row_of(found: Case, now: datetime) -> dict[str, Any]:
    incident = found.incident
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
        "body": msgspec.json.decode(msgspec.json.encode(incident).replace(b"\\u0000", b"\\ufffd")),
        "title": _storable(incident.title),
        "cause": incident.cause.id,
        "severity": incident.severity,
        "pattern": incident.pattern,
        "model": _storable(incident.model or ""),
        "search": _storable("\n".join(filter(None, [*texts, *(line.text for line in incident.evidence)])).lower()),
        "target": _storable(_target(incident)),
        "nodes": incident.nodes,
        "count": incident.count,
        "pod_count": len(incident.pods),
        "first_seen": incident.first_seen,
        "last_seen": incident.last_seen,
        "buckets": [list(item) for item in sorted(buckets.items())[-_LATEST_BUCKETS:]],
        "sources": msgspec.msgpack.encode(Sources(sorted(tallies), sorted(unlogged))),
        "active_at": to_datetime(seen) if seen else now,
    }


def _target(incident: Incident) -> str:
    """Names what the incidents of one outage have in common."""
    if incident.cause.id == UNKNOWN:
        return ""
    for name in _TARGET_FACTS:
        if value := incident.facts.get(name):
            return f"{name} {value if isinstance(value, str) else value[0]}"
    if incident.cause.id == _SHARED_EVEN_IF_UNNAMED:
        return "a token"
    on_one_node = len(incident.nodes) == 1 and incident.cause.id.startswith(_NODE_FAMILIES)
    return f"node {incident.nodes[0]}" if on_one_node else ""


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")
