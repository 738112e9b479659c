"""Cuts one incident's failures into episodes, a period at a time, so that old periods need no second look."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import groupby

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.incidents.condition import others_serve
from classifier.incidents.course import MOST_LISTED, latest_victims
from classifier.incidents.entry import Entry
from classifier.incidents.lead import lead_of
from classifier.incidents.recovery import mended, recovery_of
from classifier.incidents.severity import STORM_FAILURES
from classifier.incidents.share import is_telling
from classifier.records import (
    EPISODE_GAP,
    HALF_HOUR,
    LASTING,
    Course,
    EpisodeRecord,
    Requests,
    Role,
    Victim,
    merge_collected,
)
from classifier.starts.life import Life
from classifier.starts.traffic import count_requests
from ingest.timestamps import MINUTE, SECOND

PERIOD = 120 * MINUTE


@dataclass
class Piece:
    """The part of an episode that falls in one period, or all the failures that have no time."""

    fingerprint: str
    course: Course
    entries: list[Entry]


def pieces_of(fingerprint: str, entries: list[Entry], life: Life, catalog: Catalog) -> Iterator[Piece]:
    """Gives them in order. The one with no time, if any, is last."""
    entries = sorted(entries, key=lambda entry: (not entry.tally.first, entry.tally.first, entry.tally.sample.position))
    for _, in_period in groupby(entries, key=lambda entry: entry.tally.first // PERIOD):
        held: list[Entry] = []
        end = 0
        for entry in in_period:
            if held and entry.tally.first - end >= LASTING:
                episode = _episode(fingerprint, held, life, catalog)
                if entry.tally.first >= episode.over_at:
                    yield _piece(fingerprint, episode, held, life)
                    held = []
            held.append(entry)
            end = max(end, entry.tally.last)
        yield _piece(fingerprint, _episode(fingerprint, held, life, catalog), held, life)


def _episode(fingerprint: str, entries: list[Entry], life: Life, catalog: Catalog) -> EpisodeRecord:
    tallies = [entry.tally for entry in entries]
    episode = EpisodeRecord(
        start=tallies[0].first,
        end=max(tally.last for tally in tallies),
        count=sum(tally.count for tally in tallies),
        lead=lead_of(fingerprint, entries, life, catalog),
        victims=latest_victims(_victim(entry, catalog) for entry in entries),
        crashes=sum(entry.fatal for entry in entries),
        excused=sum(entry.excused for entry in entries),
        idle=sum(entry.unlogged.idle for entry in entries if entry.unlogged),
        lasted=max(tally.lasted for tally in tallies),
        has_stack=any(tally.sample.has_stack for tally in tallies),
        collected=reduce(merge_collected, (tally.collected for tally in tallies)),
    )
    episode.over_at = episode.end + EPISODE_GAP
    # Successes after a lone error say nothing yet of how often it comes.
    is_lone_error = episode.count <= len(episode.victims) and not any(victim.halted for victim in episode.victims)
    if not is_lone_error and (recovery := recovery_of(episode, life)) and recovery.at:
        episode.over_at = min(episode.over_at, max(recovery.at + LASTING, recovery.proven))
    return episode


def _victim(entry: Entry, catalog: Catalog) -> Victim:
    cause, run = catalog.causes.get(entry.tally.sample.cause), entry.summary.run
    halted = bool(entry.fatal or (cause and cause.impact == "down" and not entry.excused))
    return Victim(run.pod, run.container, entry.last, halted, entry.fatal)


def _piece(fingerprint: str, episode: EpisodeRecord, entries: list[Entry], life: Life) -> Piece:
    _count_requests(episode, entries, life)
    if episode.end:
        episode.pods_total = len(life.present(episode.end))
        failing = [victim for victim in episode.victims if not _was_mended_by_the_end(victim, episode, life)]
        episode.others_served = bool(failing) and others_serve(failing, life, episode.end)
    involved = [each.summary for entry in entries for each in (entry, *entry.absorbed)]
    half_hours: Counter[int] = Counter()
    for entry in entries:
        half_hours[(entry.tally.first or entry.tally.seen) // HALF_HOUR] += entry.tally.count
    course = Course(
        latest=episode,
        episodes=[(episode.start, episode.end, episode.count)] if episode.start else [],
        first=episode.start,
        count=episode.count,
        crashes=episode.crashes,
        confirmed=episode.count >= STORM_FAILURES
        or is_telling(episode)
        or any(entry.tally.role is not Role.TENTATIVE for entry in entries),
        names={
            "pods": _names(each.run.pod for each in involved),
            "containers": _names(each.run.container for each in involved),
            "nodes": _names(each.origin.node or life.pods.node(each.run.pod) for each in involved),
            "images": _names(each.origin.image for each in involved),
        },
        half_hours=dict(half_hours),
        seen=max(entry.tally.seen for entry in entries),
    )
    return Piece(fingerprint, course, entries)


def _was_mended_by_the_end(victim: Victim, episode: EpisodeRecord, life: Life) -> bool:
    recovery = victim.last.time < episode.end and mended(victim, episode, life)
    return bool(recovery and 0 < recovery.proven <= episode.end)


def _count_requests(episode: EpisodeRecord, entries: list[Entry], life: Life) -> None:
    """Counts the workload's requests in the minutes of the episode. A sidecar's would be the same ones again."""
    if episode.start:
        containers = {victim.container for victim in episode.victims}
        opens, closes = (episode.start // PERIOD * PERIOD + offset for offset in (0, PERIOD))
        # A request is logged once it has been answered, which is just after its error.
        start, stop = episode.start // MINUTE * MINUTE, min(closes, ((episode.end + SECOND) // MINUTE + 1) * MINUTE)
        episode.requests = life.requests_in(range(start, stop), containers)
        before = range(opens, start) if start - opens <= EPISODE_GAP else range(0)
        after = range(stop, closes) if closes - stop <= EPISODE_GAP else range(0)
        episode.requests_around = life.requests_in(before, containers), life.requests_in(after, containers)
    if episode.requests == Requests():
        runs = {entry.summary.run: entry.summary.traffic for entry in entries}.values()
        beats = (beat for traffic in runs for beat in traffic.values() if not episode.start or not beat.last)
        if (untimed := count_requests(beats)) != Requests():
            episode.requests = replace(untimed, untimed=True)


def _names(names: Iterable[str]) -> list[str]:
    return sorted(set(filter(None, names)))[:MOST_LISTED]
