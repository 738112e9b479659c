"""A trained second opinion, as data."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

import msgspec

from classifier.incidents.incident import UNKNOWN, Candidate, Verdict

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+|(?<![\w.:/-])(?:[45]\d\d|13[2-9])(?![\w.])")
# Names and places differ in every report, and say nothing of the cause.
_PARTICULARS = re.compile(r"(?<=://)\S+|(?<![\w])/[\w.@+-]+(?:/[\w.@+-]+)+|\b[0-9a-f]{12,}\b")
Terms = dict[str, tuple[float, list[tuple[int, float]]]]
_FILLER = re.compile(
    "the|an|is|are|was|were|be|been|to|of|in|on|at|for|with|and|or|this|that|its?|by|from|as|ha[sd]|have"
)
_STEM_LETTERS = 6
MOST_CANDIDATES = 3
_LEAST_CANDIDATE = 0.1
_LEAST_TAUGHT_SHARE = 0.5


def terms_of(text: str) -> list[str]:
    words = map(str.lower, _WORD.findall(_PARTICULARS.sub(" ", text[:2000])))
    stems = [word[:_STEM_LETTERS] for word in words if not _FILLER.fullmatch(word)]
    return sorted({*stems, *map(" ".join, pairwise(stems))})


class Model(msgspec.Struct, forbid_unknown_fields=True):
    causes: list[str]
    intercepts: list[float]
    terms: Terms
    """Each term's rarity, and its weight for the causes that it bears on."""
    unseen_rarity: float
    """A text that is mostly new words resembles nothing, however well its few known ones fit."""
    slope: float = 1.0
    offset: float = 0.0
    threshold: float = 2.0
    """The confidence from which it is sure."""
    taught: dict[str, list[str]] | None = None
    """The terms of the corrections, by the cause that they gave. The first release's files do not say."""

    def infer_taught(self, catalog_terms: Collection[str]) -> None:
        """For a file that does not say: a term that the catalog lacks can only have come from a correction."""
        self.taught = defaultdict(list)
        for term, (_, weights) in self.terms.items():
            for index, weight in weights if term not in catalog_terms else ():
                if weight > 0:
                    self.taught[self.causes[index]].append(term)

    def scores(self, text: str) -> list[tuple[float, str]]:
        """Gives the causes, best first."""
        sums: defaultdict[int, float] = defaultdict(float)
        squares = 0.0
        for term in terms_of(text):
            rarity, weights = self.terms.get(term) or (self.unseen_rarity, [])
            squares += rarity**2
            for index, weight in weights:
                sums[index] += rarity * weight
        length = math.sqrt(squares) or 1
        scored = [(sums[at] / length + self.intercepts[at], cause) for at, cause in enumerate(self.causes)]
        return sorted(scored, reverse=True)

    def leads(self, text: str) -> list[tuple[float, str]]:
        """Gives the likeliest known causes, each with its lead over its best rival, which may be `unknown`."""
        scores = self.scores(text)
        leads = [(score - scores[at == 0][0], cause) for at, (score, cause) in enumerate(scores) if cause != UNKNOWN]
        return leads[:MOST_CANDIDATES]

    def confidence(self, lead: float) -> float:
        return 1 / (1 + math.exp(min(50, -self.slope * lead - self.offset)))

    def judge(self, text: str) -> Verdict:
        ranked = [Candidate(cause, self.confidence(lead)) for lead, cause in self.leads(text)]
        if ranked[0].confidence >= self.threshold and self._rests_on_corrections(text, ranked[0].id):
            return Verdict(ranked[0].id, "model", round(min(ranked[0].confidence, 0.99), 2))
        likely = [
            Candidate(each.id, round(each.confidence, 2)) for each in ranked if each.confidence >= _LEAST_CANDIDATE
        ]
        return Verdict(UNKNOWN, "rule", 0.0, likely)

    def _rests_on_corrections(self, text: str, cause: str) -> bool:
        """Whether the words that speak for the cause are mostly ones that operators gave it to."""
        index, taught = self.causes.index(cause), set((self.taught or {}).get(cause, ()))
        support = {
            term: self.terms[term][0] * weight
            for term in terms_of(text)
            if term in self.terms
            for at, weight in self.terms[term][1]
            if at == index and weight > 0
        }
        from_corrections = sum(weight for term, weight in support.items() if term in taught)
        return from_corrections > _LEAST_TAUGHT_SHARE * sum(support.values())
