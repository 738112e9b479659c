"""Chooses what a failing start is compared with."""

from collections.abc import Sequence
from typing import NamedTuple

from classifier.changes.lineage import Lineage, Specimen, latest_of_each_pod
from classifier.records import HALF_HOUR, LASTING, Course
from ingest.timestamps import DAY

_MOST_SIBLINGS = 5
_MOST_EARLIER = 2


class Choice(NamedTuple):
    failing: Specimen
    baseline: Specimen | None
    siblings: Sequence[Specimen] = ()
    earlier: Sequence[Specimen] = ()
    """Further healthy starts, whose lines are nothing new either."""


def choose(failing: Specimen, course: Course, lineage: Lineage) -> Choice:
    alike = [each for each in lineage.specimens(course.latest.lead.run.container) if each.is_like(failing)]
    worked = [each for each in alike if each.worked and each.is_before(failing)]
    healthy = [each for each in worked if lineage.is_healthy(each, course)]
    beside = [each for each in latest_of_each_pod(alike) if _is_beside(each, failing, course)]
    siblings = [each for each in beside if lineage.is_healthy(each, course)]
    # One on the same node shows that the node is not the difference.
    siblings.sort(key=lambda each: each.origin.node == failing.origin.node)
    baseline = _baseline(failing, course, alike, worked, healthy)
    return Choice(failing, baseline, siblings[::-1][:_MOST_SIBLINGS], healthy[-_MOST_EARLIER:])


def _baseline(
    failing: Specimen, course: Course, alike: list[Specimen], worked: list[Specimen], healthy: list[Specimen]
) -> Specimen | None:
    """Just after a rollout, a pod that has not failed yet proves nothing. Long after one, the rollout is no change."""
    had_worked_for = _first_failure_since(failing.began, course) - failing.began if failing.worked else 0
    if had_worked_for >= DAY:
        return failing
    introduced = min([failing.born, *(each.born for each in alike if each.version == failing.version)])
    is_new = _first_failure_since(introduced, course) - introduced < DAY
    suitable = [each for each in worked if (each.version != failing.version) == is_new]
    # A start that worked and then failed is still better than none.
    for candidates in ([each for each in suitable if each in healthy], [] if is_new else suitable, healthy, worked):
        if candidates:
            return candidates[-1]
    return failing if had_worked_for >= LASTING else None


def _first_failure_since(time: int, course: Course) -> int:
    """Gives `time` itself where there are no times."""
    return next((max(start, time) for start, end, _ in course.episodes if time and end >= time), time)


def _is_beside(other: Specimen, failing: Specimen, course: Course) -> bool:
    """Says whether it is another pod of the same revision, which ran during the latest episode."""
    episode = course.latest
    if other.name in {"", *(victim.pod for victim in episode.victims)} or other.version != failing.version:
        return False
    has_fallen_silent = not other.pod and other.start and other.start.heard + 2 * HALF_HOUR < episode.start
    return other.began <= episode.end and other.until > episode.start and not has_fallen_silent
