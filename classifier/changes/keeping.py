"""Chooses the few profiles that are worth keeping, so that comparing costs the same however long the past is."""

from collections import defaultdict
from collections.abc import Iterable

from classifier.changes.lineage import Lineage, Specimen
from classifier.records import Profiles

_LATEST_STARTS = 10
_LATEST_REVISIONS = 10
_MOST_NUMBERS = 100


def worth_keeping(profiles: Profiles, used: Iterable[Specimen]) -> Profiles:
    """Gives what incidents use now, and what the next failure may be compared with, in a fixed order."""
    lineage, kept = Lineage(profiles), list(used)
    for container in lineage.containers:
        by_controller: defaultdict[str, list[Specimen]] = defaultdict(list)
        for each in lineage.specimens(container):
            if each.worked:
                by_controller[each.controller].append(each)
        for worked in by_controller.values():
            kept += [*worked[-_LATEST_STARTS:], *_ends_of_revisions(worked)]
    pods = {(each.pod.name, each.pod.origin.pod_uid): each.pod for each in kept if each.pod}
    starts = {each.start.key: each.start for each in kept if each.start}
    numbers = sorted(profiles.numbers.items(), key=lambda item: (item[1][1], item))[-_MOST_NUMBERS:]
    return Profiles([pods[key] for key in sorted(pods)], [starts[key] for key in sorted(starts)], dict(numbers))


def _ends_of_revisions(worked: list[Specimen]) -> list[Specimen]:
    """A revision's first start says when it was rolled out, and its last is the one to go back to."""
    last = {each.version: each for each in worked}
    first = {each.version: each for each in reversed(worked)}
    latest = sorted(last.values(), key=lambda each: each.order)[-_LATEST_REVISIONS:]
    return [*latest, *(first[each.version] for each in latest)]
