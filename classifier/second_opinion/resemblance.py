"""Says what a failure resembles, by looking its words up in the catalog. It names no cause, and nothing is trained."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, KeysView

from classifier.catalog import Catalog
from classifier.catalog.loading import read_corpus_file
from classifier.incidents.incident import UNKNOWN, Candidate, Verdict
from classifier.second_opinion.model import MOST_CANDIDATES, terms_of

_LEAST_SIMILARITY = 0.2
# Any bug may raise these, and in a short message the name would outweigh the rest.
_ANY_BUG = re.compile(r"\b(?:Assertion|Attribute|Index|Key|Name|Runtime|Type|Value)Error\b")


def other_wordings() -> dict[str, list[str]]:
    return read_corpus_file("other_wordings.yaml", dict[str, list[str]])


class Resemblance:
    """Ranks causes by the cosine between a text and the nearest of their texts, with rare terms counting for more."""

    def __init__(self, catalog: Catalog) -> None:
        texts = [(cause, terms_of(text)) for cause, text in _texts(catalog)]
        counts = Counter(term for _, terms in texts for term in terms)
        self._rarity = {term: math.log(len(texts) / count) for term, count in counts.items()}
        self._unseen_rarity = math.log(len(texts))
        self._texts = [(cause, self._length(terms)) for cause, terms in texts]
        self._holders: dict[str, list[int]] = {}
        for at, (_, terms) in enumerate(texts):
            for term in terms:
                self._holders.setdefault(term, []).append(at)

    @property
    def terms(self) -> KeysView[str]:
        return self._rarity.keys()

    def judge(self, text: str) -> Verdict:
        terms = terms_of(_ANY_BUG.sub("", text))
        shared: defaultdict[int, float] = defaultdict(float)
        for term in terms:
            for at in self._holders.get(term, ()):
                shared[at] += self._rarity[term] ** 2
        length = self._length(terms)
        nearest: defaultdict[str, float] = defaultdict(float)
        for at, product in shared.items():
            cause, its_length = self._texts[at]
            nearest[cause] = max(nearest[cause], product / length / its_length)
        # A cause is no lead if failures that have none are more alike.
        least = max(_LEAST_SIMILARITY, nearest.pop(UNKNOWN, 0.0))
        ranked = sorted(nearest.items(), key=lambda each: (-each[1], each[0]))[:MOST_CANDIDATES]
        alike = [Candidate(cause, round(similarity, 2)) for cause, similarity in ranked if similarity >= least]
        return Verdict(UNKNOWN, "rule", 0.0, alike)

    def _length(self, terms: list[str]) -> float:
        return math.hypot(*(self._rarity.get(term, self._unseen_rarity) for term in terms)) or 1.0


def _texts(catalog: Catalog) -> Iterator[tuple[str, str]]:
    for cause in catalog.causes.values():
        yield cause.id, cause.summary
        for example in cause.examples:
            lines = (example if isinstance(example, str) else example.log).splitlines()
            # A stack's lines are indented, and look alike whatever the cause.
            yield cause.id, "\n".join(line for line in lines if not line.startswith(("  ", "\t", "Traceback")))
    for cause_id, texts in other_wordings().items():
        yield from ((cause_id, text) for text in texts)
