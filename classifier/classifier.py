"""The one classifier that `scan`, the API and the worker share: signatures first, then the second opinion."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from classifier.catalog import Catalog
from classifier.failures.depth import (
    is_symptom,
)
from classifier.failures.overflow import OVERFLOW
from classifier.incidents.explain import name_cause
from classifier.incidents.group import Case, group
from classifier.incidents.incident import UNKNOWN, Verdict
from classifier.reading.summary import RunSummary


class SecondOpinion(Protocol):
    def judge(self, text: str) -> Verdict: ...


class Classifier:
    def __init__(self, catalog: Catalog, second_opinion: SecondOpinion | None = None) -> None:
        self.catalog = catalog
        self._second_opinion = second_opinion

    def group(
        self,
        summaries: Sequence[RunSummary],
        merged: Mapping[str, str] | None = None,
        corrected: Mapping[str, str] | None = None,
    ) -> list[Case]:
        """Takes the runs of one workload, and by fingerprint what people merged and corrected."""
        cases = group(summaries, self.catalog, merged or {})
        for found in cases:
            incident = found.incident
            if cause_id := (corrected or {}).get(incident.fingerprint):
                name_cause(incident, found.sample, Verdict(cause_id, "user", 1.0), self.catalog)
            elif self._second_opinion and _is_open_question(found):
                name_cause(incident, found.sample, self._second_opinion.judge(found.sample.text), self.catalog)
        return cases


def _is_open_question(found: Case) -> bool:
    """A bare symptom says nothing of its cause, however much it resembles one."""
    sample, incident = found.sample, found.incident
    telling = not is_symptom(sample.depth) and not sample.routine
    return incident.cause.id == UNKNOWN and incident.fingerprint != OVERFLOW and telling
