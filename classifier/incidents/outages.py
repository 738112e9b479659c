"""Step 10: joins the incidents of several workloads that one fix would end, under the one to fix.

A wrong join hides a problem behind another, which is worse than a second page. So nothing is joined by time alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from classifier.catalog import Catalog
from classifier.incidents.cases import Case
from classifier.incidents.fallout import reference_to
from classifier.incidents.ties import TOGETHER, Ties, ties_of
from ingest.chunk import NODE_PREFIX, Workload
from ingest.timestamps import MINUTE

# A cause may be logged after its fallout: a service is slow before it is killed, and a node's GPUs are counted late.
_FOREWARNING = 5 * MINUTE


@dataclass(frozen=True, eq=False)
class Member:
    """An incident, as far as joining needs it."""

    workload: Workload
    fingerprint: str
    ties: Ties
    dismissed: bool = False


def span_of(ties: Ties) -> tuple[int, int]:
    """Two incidents can be tied only if their spans overlap."""
    return ties.start - _FOREWARNING, max(ties.start + TOGETHER, ties.until)


def join(members: Sequence[Member]) -> list[list[Member]]:
    """Gives each outage, with its lead first. The order of the members does not matter."""
    members = sorted(members, key=_precedence)
    explained_by = dict(_explanations(members))
    outage_of = {member: [member] for member in members}
    for one, other in (*explained_by.items(), *_started_together(members)):
        smaller, larger = sorted((outage_of[one], outage_of[other]), key=len)
        if smaller is not larger:
            larger += smaller
            outage_of |= dict.fromkeys(smaller, larger)
    explaining = set(explained_by.values())

    def lead_first(member: Member) -> tuple[object, ...]:
        return member.dismissed, member not in explaining, member in explained_by, _precedence(member)

    outages = {id(outage): outage for outage in outage_of.values()}.values()
    return [sorted(outage, key=lead_first) for outage in outages if len({each.workload for each in outage}) > 1]


def with_outages(cases: Sequence[Case], catalog: Catalog) -> list[Case]:
    """Fills in `caused_by`. An outage takes the place of its first member in the order, lead first."""
    found = {}
    for each in cases:
        if ties := ties_of(each, catalog):
            workload = Workload(each.incident.cluster, each.incident.namespace or "", each.incident.workload)
            found[Member(workload, each.incident.fingerprint, ties)] = each
    leads: dict[int, Case] = {}
    for lead, *fallout in join(list(found)):
        for member in fallout:
            found[member].incident.caused_by = reference_to(found[lead].incident)
            leads[id(found[member])] = found[lead]
    rows: dict[int, list[Case]] = {}
    for each in cases:
        head = leads.get(id(each), each)
        rows.setdefault(id(head), [head]).extend([] if each is head else [each])
    return [each for row in rows.values() for each in row]


def _precedence(member: Member) -> tuple[object, ...]:
    """A node's own incident names what is to be fixed. Otherwise the first to fail is the likeliest cause."""
    return not member.workload.name.startswith(NODE_PREFIX), member.ties.start, member.workload, member.fingerprint


def _explanations(members: Sequence[Member]) -> Iterator[tuple[Member, Member]]:
    """Gives each member that is fallout, with the one incident that best explains it."""
    breakers = _by_key([each for each in members if not each.dismissed], "breaks")
    for member in members:
        suspects = (each for key in member.ties.needs for each in breakers[member.workload.cluster, key])
        if best := min((each for each in suspects if _may_explain(each, member)), key=_precedence, default=None):
            yield member, best


def _may_explain(lead: Member, fallout: Member) -> bool:
    # Of two that break the same thing, as when two pods lose one GPU, only the first can explain the other.
    is_outranked = not set(lead.ties.breaks).isdisjoint(fallout.ties.breaks) and _precedence(fallout) < _precedence(
        lead
    )
    is_in_time = lead.ties.start - _FOREWARNING <= fallout.ties.start <= lead.ties.until
    return lead.workload != fallout.workload and is_in_time and not is_outranked


def _started_together(members: Sequence[Member]) -> Iterator[tuple[Member, Member]]:
    for sharing in _by_key(members, "shares").values():
        for earlier, later in pairwise(sorted(sharing, key=lambda member: member.ties.start)):
            if later.ties.start - earlier.ties.start <= TOGETHER:
                yield earlier, later


def _by_key(members: Sequence[Member], kind: str) -> defaultdict[tuple[str, str], list[Member]]:
    found = defaultdict(list)
    for member in members:
        for key in getattr(member.ties, kind):
            found[member.workload.cluster, key].append(member)
    return found
