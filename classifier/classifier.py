"""The one classifier that `scan`, the API and the worker share: signatures first, then the second opinion."""

from collections.abc import Mapping
from typing import Protocol

from classifier.catalog import Catalog
from classifier.changes.comparing import Background, compare
from classifier.changes.openings import OpeningOf
from classifier.changes.profiles import profiles_of
from classifier.changes.rollouts import lead_with_undo
from classifier.failures.depth import (
    is_symptom,
)
from classifier.failures.overflow import OVERFLOW
from classifier.incidents.cases import Case, cases_of
from classifier.incidents.explain import name_cause
from classifier.incidents.group import courses_of, group
from classifier.incidents.incident import UNKNOWN, Verdict
from classifier.records import Course
from classifier.starts.life import STALLED_AFTER, Life


class SecondOpinion(Protocol):
    def judge(self, text: str) -> Verdict: ...

    def with_catalog(self, catalog: Catalog) -> "SecondOpinion": ...


class Classifier:
    def __init__(
        self, catalog: Catalog, second_opinion: SecondOpinion | None = None, stalled_after: int = STALLED_AFTER
    ) -> None:
        self.catalog = catalog
        self.stalled_after = stalled_after
        self._second_opinion = second_opinion

    def with_catalog(self, catalog: Catalog) -> "Classifier":
        return Classifier(
            catalog, self._second_opinion and self._second_opinion.with_catalog(catalog), self.stalled_after
        )

    def cases(
        self,
        courses: Mapping[str, Course],
        life: Life,
        background: Background | None = None,
        good: Background | None = None,
    ) -> list[Case]:
        """Takes the courses of one workload's incidents, by fingerprint. See `compare` for the backgrounds."""
        cases = cases_of(courses, life, self.catalog)
        for found in cases:
            if self._second_opinion and _is_open_question(found):
                name_cause(found.incident, found.lead, self._second_opinion.judge(found.sample.text), self.catalog)
        if cases:
            compare(cases, background or Background(profiles_of(life), lambda _: None), life.pods, self.catalog, good)
        return cases

    def classify(
        self, life: Life, opening_of: OpeningOf = lambda _: None, good: Background | None = None
    ) -> list[Case]:
        """Takes the whole life of one workload."""
        courses = courses_of(group(life, self.catalog, {}), {})
        return self.cases(courses, life, Background(profiles_of(life), opening_of), good) if courses else []

    def correct(self, found: Case, cause_id: str) -> None:
        name_cause(found.incident, found.lead, Verdict(cause_id, "user", 1.0), self.catalog)
        lead_with_undo(found.incident)


def _is_open_question(found: Case) -> bool:
    """A bare symptom says nothing of its cause, however much it resembles one."""
    sample, incident = found.sample, found.incident
    telling = not is_symptom(sample.depth) and not sample.routine
    return incident.cause.id == UNKNOWN and incident.fingerprint != OVERFLOW and telling
