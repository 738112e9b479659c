"""Adds up an incident's course from the pieces of its episodes, oldest first."""

from collections.abc import Iterable
from functools import reduce

from msgspec.structs import replace

from classifier.incidents import nodes
from classifier.incidents.lead import distinct
from classifier.incidents.severity import STORM_FAILURES
from classifier.records import Course, EpisodeRecord, Requests, Victim, merge_collected

MOST_LISTED = 100
_MOST_VICTIMS = 500
_LATEST_HALF_HOURS = 14 * 48


def extended(course: Course | None, piece: Course) -> Course:
    """Gives the course with one more piece. Neither is changed."""
    if course is None:
        return piece
    earlier, later = course.latest, piece.latest
    if not later.start:
        latest, episodes = _joined(later, earlier), course.episodes
        latest.start = earlier.start
    elif later.start < earlier.over_at:
        latest = _joined(earlier, later)
        episodes = [*course.episodes[:-1], (latest.start, latest.end, latest.count)]
    else:
        is_vaguer = nodes.is_undated(later.lead.sample) and not nodes.is_undated(earlier.lead.sample)
        latest = replace(later, lead=earlier.lead) if is_vaguer else later
        episodes = [*course.episodes, *piece.episodes][-MOST_LISTED:]
    half_hours = dict(course.half_hours)
    for number, count in piece.half_hours.items():
        half_hours[number] = half_hours.get(number, 0) + count
    while len(half_hours) > _LATEST_HALF_HOURS:
        del half_hours[next(iter(half_hours))]  # The oldest came first.
    return Course(
        latest=latest,
        episodes=episodes,
        first=course.first,
        count=course.count + piece.count,
        crashes=course.crashes + piece.crashes,
        confirmed=course.confirmed or piece.confirmed or latest.count >= STORM_FAILURES,
        names={kind: sorted({*names, *piece.names[kind]})[:MOST_LISTED] for kind, names in course.names.items()},
        half_hours=half_hours,
        seen=max(course.seen, piece.seen),
    )


def latest_victims(victims: Iterable[Victim]) -> list[Victim]:
    """Gives each container once, with its last failure and all its deaths."""
    found: dict[tuple[str, str], Victim] = {}
    for victim in sorted(victims, key=_recency):
        earlier = found.pop((victim.pod, victim.container), None)
        found[victim.pod, victim.container] = replace(victim, deaths=victim.deaths + (earlier.deaths if earlier else 0))
    return list(found.values())[-_MOST_VICTIMS:]


def _recency(victim: Victim) -> tuple[object, ...]:
    return victim.last.time, victim.halted, victim.pod, victim.container, victim.last.position


def _joined(earlier: EpisodeRecord, later: EpisodeRecord) -> EpisodeRecord:
    lead, other = sorted((later.lead, earlier.lead), key=lambda lead: lead.rank, reverse=True)
    return replace(
        later,
        start=earlier.start,
        count=earlier.count + later.count,
        lead=replace(lead, symptoms=distinct([*lead.symptoms, *other.symptoms])),
        victims=latest_victims([*earlier.victims, *later.victims]),
        crashes=earlier.crashes + later.crashes,
        excused=earlier.excused + later.excused,
        idle=earlier.idle + later.idle,
        lasted=max(earlier.lasted, later.lasted),
        has_stack=earlier.has_stack or later.has_stack,
        collected=merge_collected(earlier.collected, later.collected),
        requests=reduce(Requests.plus, [earlier.requests, *_requests_between(earlier, later), later.requests]),
    )


def _requests_between(earlier: EpisodeRecord, later: EpisodeRecord) -> list[Requests]:
    if not earlier.requests_around or not later.requests_around:
        return []
    return [earlier.requests_around[1], later.requests_around[0]]
