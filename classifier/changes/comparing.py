"""Gives each of a workload's incidents its `changes`, `comparison` and `rollout`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from classifier.catalog import Catalog
from classifier.changes import novelty
from classifier.changes.baselines import Choice, choose
from classifier.changes.differences import AllTraits, differences, ranked, sources_in_common, traits_of
from classifier.changes.lineage import Lineage, Specimen
from classifier.changes.openings import Opening, OpeningOf
from classifier.changes.rollouts import Revisions, is_the_nodes, lead_with_undo
from classifier.incidents.cases import Case
from classifier.incidents.incident import UNKNOWN, Comparison, HealthyStart
from classifier.records import Profiles, Sample, StartProfile
from classifier.starts import silent_exits
from classifier.starts.pods import Pods
from classifier.starts.stalls import HUNG, STALLED
from ingest.chunk import NODE_PREFIX
from ingest.timestamps import to_datetime

_UNLOGGED = (silent_exits.CAUSE, STALLED, HUNG)


@dataclass
class Background:
    """What is known of a workload's starts, or of a log that someone says is good."""

    profiles: Profiles
    opening_of: OpeningOf
    used: list[Specimen] = field(default_factory=list)
    """Filled in with what the incidents rest on."""


def compare(
    cases: Sequence[Case], background: Background, pods: Pods, catalog: Catalog, good: Background | None = None
) -> None:
    """With `good`, each failure is compared with a start of that log, and not with its workload's last healthy one."""
    lineage = Lineage(background.profiles, [found.course for found in cases])
    for found in cases:
        incident, course = found.incident, found.course
        if incident.workload.startswith(NODE_PREFIX) or not (failing := lineage.failing(course)):
            continue
        choice = choose(failing, course, lineage)
        background.used += filter(None, [failing, choice.baseline, *choice.siblings, *choice.earlier])
        if good:
            choice = choice._replace(baseline=_given_baseline(good, failing))
        _Comparer(found, choice, background.opening_of, (good or background).opening_of, catalog).fill_in()
        if failing.origin.revision:
            revisions, cause = Revisions(failing, course, lineage, pods), catalog.causes.get(incident.cause.id)
            background.used += filter(None, [revisions.last_good])
            incident.rollout = revisions.rollout(
                incident, is_the_nodes=is_the_nodes(choice, cause.shared if cause else "")
            )
            lead_with_undo(incident)


def _given_baseline(good: Background, failing: Specimen) -> Specimen | None:
    """Gives the last start that is most like the failing one. It need not be seen to work."""

    def likeness(each: Specimen) -> tuple[bool, ...]:
        is_same_container = bool(each.start and failing.start and each.start.container == failing.start.container)
        return each.origin.workload == failing.origin.workload, is_same_container, each.worked, bool(each.start)

    return max(reversed(Lineage(good.profiles).specimens("")), key=likeness, default=None)


@dataclass
class _Comparer:
    found: Case
    choice: Choice
    opening_of: OpeningOf
    baselines_opening_of: OpeningOf
    catalog: Catalog

    def fill_in(self) -> None:
        (failing, baseline, siblings, _), incident = self.choice, self.found.incident
        if not baseline and not siblings:
            return
        is_same = baseline is failing
        healthy_start = _as_shown(baseline, is_same=is_same) if baseline else None
        incident.comparison = Comparison(healthy_start, sorted(each.name for each in siblings), [])
        incident.changes = [] if is_same else None
        if not is_same or siblings:
            self._list_changes(incident.comparison)
        if _says_little(self.found.sample) and failing.start and (opening := self.opening_of(failing.start)):
            self._compare_lines(incident.comparison, failing.start, opening)

    def _list_changes(self, comparison: Comparison) -> None:
        failing, baseline, siblings, _ = self.choice
        own, beside = self._traits(failing), [self._traits(each) for each in siblings]
        before = [self._traits(baseline)] if baseline else []
        comparison.compared = sources_in_common(own, [*before, *beside])
        if comparison.compared:
            changes = {change.what: change for change in differences(own, beside, "siblings")}
            # Where the last healthy start is one of the siblings, they say more together.
            if baseline not in siblings:
                changes |= {change.what: change for change in differences(own, before, "start")}
            self.found.incident.changes = ranked(list(changes.values()), self.found.incident)

    def _compare_lines(self, comparison: Comparison, start: StartProfile, opening: Opening) -> None:
        failing, baseline, siblings, earlier = self.choice
        others = [each for each in (baseline, *siblings, *earlier) if each and each is not failing]
        healthy = [(each.start, own) for each in others if each.start and (own := self._opener(each)(each.start))]
        if not healthy:
            return
        sample, lines = self.found.sample, novelty.lines_of(start, opening, self.catalog)
        failure = [] if sample.cause in _UNLOGGED else [line.text for line in sample.evidence]
        comparison.new_lines = novelty.new_lines(lines, [own for _, own in healthy], failure, self.catalog)
        if not failing.worked:
            comparison.step_not_reached = novelty.step_not_reached(start, healthy[0][0])
            comparison.line_not_reached = novelty.line_not_reached(lines, novelty.lines_of(*healthy[0], self.catalog))

    def _traits(self, specimen: Specimen) -> AllTraits:
        return traits_of(specimen, self.found.lead.run.container, self._opener(specimen))

    def _opener(self, specimen: Specimen) -> OpeningOf:
        return self.baselines_opening_of if specimen is self.choice.baseline else self.opening_of


def _as_shown(baseline: Specimen, *, is_same: bool) -> HealthyStart:
    began = to_datetime(baseline.began) if baseline.began else None
    return HealthyStart(baseline.name or None, baseline.origin.source or None, began, is_same)


def _says_little(sample: Sample) -> bool:
    """Its cause is unknown, or its log does not give one."""
    return sample.from_kubernetes or sample.cause in (UNKNOWN, *_UNLOGGED)
