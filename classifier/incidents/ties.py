"""Says what an incident may have in common with those of other workloads. `outages.py` joins them by it."""

import msgspec

from classifier.catalog import Catalog, Cause
from classifier.incidents import services
from classifier.incidents.cases import Case
from classifier.incidents.incident import UNKNOWN, Incident
from ingest.chunk import NODE_PREFIX
from ingest.timestamps import MINUTE, from_datetime

TOGETHER = 10 * MINUTE
"""Incidents that start within this time of each other start together."""
FOREVER = 2**62
# Clients take a moment to notice that a service is back.
_AFTERMATH = 2 * MINUTE
_SHARED_FACTS = ("credential", "identity", "bucket", "repo", "host")
_PEER, _SERVICE = "peer", "service/"


class Ties(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of an incident's latest episode. Two incidents are tied by a key that both have, such as `host redis.cache`.

    One more failure of an episode seldom changes them, so it calls for no new look at the others.
    """

    start: int
    shares: tuple[str, ...] = ()
    """Incidents that share a key, and start together, have one fix."""
    needs: tuple[str, ...] = ()
    """It may be the fallout of an incident that breaks one of these."""
    breaks: tuple[str, ...] = ()
    until: int = 0
    """What starts later than this is not its fallout."""


def ties_of(found: Case, catalog: Catalog) -> Ties | None:
    incident, episode = found.incident, found.course.latest
    # A guess is no ground for a join.
    cause = catalog.causes.get(incident.cause.id) if incident.cause.by != "model" else None
    # Failures with no time happened when they arrived.
    start = episode.start or found.course.seen // TOGETHER * TOGETHER
    shares, needs, breaks, until = [], [], [], 0
    node = _only_node(found)
    if cause and not _is_alone(incident, cause):
        shares, needs = _shares(incident, cause, node), _needs(incident, cause, node)
        if node and any(cause.id in other.outage.fallout_of for other in catalog.causes.values()):
            breaks, until = [_on_node(cause.id, node)], _rounded_up(max(start, episode.end) + TOGETHER)
    elif node and not cause:
        needs = [_on_node(other.id, node) for other in _would_explain(found.sample.text, catalog)]
    if _was_corrected(found):
        # Someone has said that it is another problem, so it stays only with those that are corrected alike.
        shares, needs = [f"corrected to {incident.cause.id}: {key}" for key in shares], []
    if not incident.workload.startswith(NODE_PREFIX) and _stopped_serving(found, cause):
        breaks += services.keys_of_workload(incident.workload, incident.namespace or "")
        until = max(until, _unreachable_until(found, start))
    return Ties(start, tuple(shares), tuple(needs), tuple(breaks), until) if shares or needs or breaks else None


def target_of(found: Case, catalog: Catalog) -> str:
    """Names, as its own log has it, what the incident may share with others."""
    if not (cause := catalog.causes.get(found.incident.cause.id)):
        return ""
    if fact := _shared_fact(found.incident):
        return " ".join(fact)
    if cause.shared == "token":
        return "a token"
    return f"node {node}" if may_blame_node(cause) and (node := _only_node(found)) else ""


def may_blame_node(cause: Cause) -> bool:
    return cause.shared == "node" or bool(_causes_on_node(cause))


def _shares(incident: Incident, cause: Cause, node: str) -> list[str]:
    match _shared_fact(incident):
        case ("credential", name):
            return [f"credential {name}"]
        case ("host", _) if _PEER in cause.outage.fallout_of:
            return _peer_keys(incident)
        case ("host", _):
            return [f"{cause.id} at {key}" for key in _peer_keys(incident)]
        case (name, value):
            return [f"{cause.id} with {name} {value}"]
    if cause.shared == "token":
        return [f"{cause.id} with a token"]
    return [_on_node(cause.id, node)] if cause.shared == "node" and node else []


def _needs(incident: Incident, cause: Cause, node: str) -> list[str]:
    named = cause.outage.fallout_of
    return [
        *(_peer_keys(incident) if _PEER in named else ()),
        *(services.key_of(each.removeprefix(_SERVICE)) for each in named if each.startswith(_SERVICE)),
        *(_on_node(cause_id, node) for cause_id in _causes_on_node(cause) if node),
    ]


def _causes_on_node(cause: Cause) -> list[str]:
    return [each for each in cause.outage.fallout_of if each != _PEER and not each.startswith(_SERVICE)]


def _would_explain(evidence: str, catalog: Catalog) -> list[Cause]:
    claiming = (cause for cause in catalog.causes.values() if cause.outage.unknown_fallout)
    return [cause for cause in claiming if catalog.search(cause.outage.unknown_fallout, evidence)]


def _peer_keys(incident: Incident) -> list[str]:
    """Some clients give both the peer's name and its address."""
    hosts = filter(None, (_fact(incident, "host"), _fact(incident, "address")))
    return list(dict.fromkeys(key for host in hosts for key in services.keys_of_host(host, incident.namespace or "")))


def _shared_fact(incident: Incident) -> tuple[str, str] | None:
    return next(((name, value) for name in _SHARED_FACTS if (value := _fact(incident, name))), None)


def _fact(incident: Incident, name: str) -> str:
    value = incident.facts.get(name) or ""
    return value if isinstance(value, str) else value[0]


def _is_alone(incident: Incident, cause: Cause) -> bool:
    return any(_fact(incident, name) in values for name, values in cause.outage.alone_if.items())


def _was_corrected(found: Case) -> bool:
    """Naming a cause that was unknown is no correction of a join."""
    verdict = found.incident.cause
    return verdict.by == "user" and found.sample.cause not in (verdict.id, UNKNOWN)


def _only_node(found: Case) -> str:
    """What fails on several nodes is not one node's fault. `nodes` also lists those of earlier episodes."""
    if len(found.incident.nodes) == 1:
        return found.incident.nodes[0]
    pods = {victim.pod for victim in found.course.latest.victims}
    return found.lead.origin.node if pods == {found.lead.run.pod} else ""


def _on_node(cause_id: str, node: str) -> str:
    return f"{cause_id} on node {node}"


def _stopped_serving(found: Case, cause: Cause | None) -> bool:
    return bool(found.course.latest.crashes or found.incident.condition == "down" or (cause and cause.impact == "down"))


def _unreachable_until(found: Case, start: int) -> int:
    """A workload that goes on serving from other pods explains only what starts together with its trouble."""
    incident = found.incident
    if incident.condition == "down":
        return FOREVER
    if incident.recovered_at and not found.course.latest.others_served:
        return from_datetime(incident.recovered_at) + _AFTERMATH
    return start + TOGETHER


def _rounded_up(time: int) -> int:
    return -(-time // TOGETHER) * TOGETHER
