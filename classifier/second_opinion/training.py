"""Trains the second opinion, calibrates it, and tests it on sources that had no part in either. It is reproducible."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from classifier.catalog import Catalog
from classifier.incidents.incident import UNKNOWN
from classifier.scan import scan_text
from classifier.second_opinion.model import Model, Terms, terms_of
from classifier.second_opinion.resemblance import other_wordings

PRECISION = 0.95
# Of the failures that no signature names, most have no cause in the catalog at all.
_UNKNOWN_SHARE = 0.7
_FOLDS = 5
_TESTED_ONE_IN = 4
_LEAST_NAMED = 20
_LEAST_WEIGHT = 0.03


class Lesson(NamedTuple):
    text: str
    cause: str
    source: str = ""
    """Lessons from one source, such as a corrected workload, are held out together.

    One that a signature names has none: the model will never be asked about its like, so it is no fair trial.
    """


class Trained(NamedTuple):
    model: Model
    held_out: int
    sure: int
    right: int


def corpus_lessons(catalog: Catalog) -> Iterator[Lesson]:
    for cause in catalog.causes.values():
        yield Lesson(cause.summary, cause.id)
        for example in cause.examples:
            for incident in scan_text(example if isinstance(example, str) else example.log, catalog)[:1]:
                yield Lesson("\n".join(line.text for line in incident.evidence), cause.id)
    for cause_id, texts in other_wordings().items():
        for text in texts:
            has_signature = any(hit.rule.cause for hit in catalog.hits_in(text))
            yield Lesson(text, cause_id, "" if has_signature else text)


def train(from_corpus: Sequence[Lesson], corrections: Sequence[Lesson] = ()) -> Trained:
    lessons = sorted({*from_corpus, *corrections})
    tested = [lesson for lesson in lessons if is_kept_for_testing(lesson)]
    calibrated = _calibrated([lesson for lesson in lessons if not is_kept_for_testing(lesson)])
    answers = [(*calibrated.leads(lesson.text)[0], lesson.cause) for lesson in tested]
    sure = [given == wanted for lead, given, wanted in answers if calibrated.confidence(lead) >= calibrated.threshold]

    # No correction may be lost to the test, so the model that is kept learns from them all.
    model = _fit(lessons)
    model.slope, model.offset, model.threshold = calibrated.slope, calibrated.offset, calibrated.threshold
    model.taught = {
        cause: sorted({term for each in corrections if each.cause == cause for term in terms_of(each.text)})
        for cause in sorted({each.cause for each in corrections})
    }
    return Trained(model, len(tested), len(sure), sum(sure))


def is_kept_for_testing(lesson: Lesson) -> bool:
    return bool(lesson.source) and zlib.crc32(lesson.source.encode()) % _TESTED_ONE_IN == 0


def _calibrated(lessons: Sequence[Lesson]) -> Model:
    trials: list[tuple[float, bool, bool]] = []
    always, fair = [each for each in lessons if not each.source], [each for each in lessons if each.source]
    for taught, held_out in GroupKFold(_FOLDS).split(fair, groups=[lesson.source for lesson in fair]):
        partial = _fit(always + [fair[at] for at in taught])
        for lesson in (fair[at] for at in held_out):
            lead, cause = partial.leads(lesson.text)[0]
            trials.append((lead, cause == lesson.cause, lesson.cause == UNKNOWN))
    leads, right, unknown = map(np.array, zip(*sorted(trials, reverse=True), strict=True))
    weights = np.where(unknown, _UNKNOWN_SHARE / unknown.mean(), (1 - _UNKNOWN_SHARE) / (1 - unknown.mean()))

    model = _fit(lessons)
    curve = LogisticRegression(C=100).fit(leads.reshape(-1, 1), right, sample_weight=weights)
    model.slope, model.offset = round(float(curve.coef_[0, 0]), 3), round(float(curve.intercept_[0]), 3)
    precise = np.cumsum(weights * right) / np.cumsum(weights) >= PRECISION
    # The easy cases must not pay for doubtful ones, so each that is named has to be as sure by itself.
    precise &= np.array([model.confidence(lead) >= PRECISION for lead in leads])
    named = max((at + 1 for at in np.flatnonzero(precise) if at >= _LEAST_NAMED and right[at]), default=0)
    if named:
        model.threshold = round(model.confidence(float(leads[named - 1])), 3)
    return model


def _fit(lessons: Sequence[Lesson]) -> Model:
    words = TfidfVectorizer(analyzer=terms_of)
    machine = LinearSVC(C=2, dual=True, random_state=0, max_iter=5000)
    machine.fit(words.fit_transform([lesson.text for lesson in lessons]), [lesson.cause for lesson in lessons])
    names, weights = words.get_feature_names_out().tolist(), machine.coef_.T.round(3)
    terms: Terms = {name: (rarity, []) for name, rarity in zip(names, words.idf_.round(3).tolist(), strict=True)}
    kept = abs(weights) >= _LEAST_WEIGHT
    for (term, cause), weight in zip(np.argwhere(kept).tolist(), weights[kept].tolist(), strict=True):
        terms[names[term]][1].append((cause, weight))
    intercepts = [round(float(value), 3) for value in machine.intercept_]
    return Model(list(map(str, machine.classes_)), intercepts, terms, round(float(words.idf_.max()) / 2, 3))
