"""The catalog, ready to match lines."""

import logging
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from classifier.catalog.schema import Cause, Contents, Pattern, patterns_of
from classifier.catalog.traffic import Search, TrafficCues
from ingest.matching.patience import within
from ingest.matching.sieve import Sieve, escape

log = logging.getLogger(__name__)
PATTERN_SECONDS = 0.1
_SHORT_TEXT = 500


@dataclass(eq=False, slots=True)
class Rule:
    """A signature of a cause, or one of a runtime's patterns, whose section is its `kind`."""

    number: int
    kind: str
    pattern: Pattern
    cause: Cause | None = None
    runtime: str = ""


class Hit(NamedTuple):
    rule: Rule
    start: int
    end: int
    groups: dict[str, str]


class Catalog:
    def __init__(self, contents: Contents, version: str) -> None:
        self.version, self.contents = version, contents
        self.causes = {cause.id: cause for cause in contents.causes}
        self.runtimes = contents.runtimes
        self.slow_patterns: set[str] = set()
        """The patterns that timed out and were switched off."""
        self._compiled: dict[str, regex.Pattern[str]] = {}
        self._cues = contents.cues
        rules: list[Rule] = []
        for cause in contents.causes:
            rules += [Rule(len(rules) + n, "signature", found, cause) for n, found in enumerate(cause.signatures)]
        for runtime in contents.runtimes:
            patterns = enumerate(patterns_of(runtime))
            rules += [Rule(len(rules) + n, kind, found, runtime=runtime.name) for n, (kind, found) in patterns]
        by_cue: dict[str, list[Rule]] = {}
        for rule in rules:
            for cue in contents.cues[rule.pattern.match]:
                by_cue.setdefault(cue, []).append(rule)
        self._rules_by_cue = list(by_cue.values())
        self._rule_sieve = Sieve([escape(cue) for cue in by_cue])
        self._traffic = TrafficCues(contents.runtimes)
        self._message_cues = len(contents.sifting_cues)
        self._sieve = Sieve([*contents.sifting_cues, *self._traffic.rare], once=self._traffic.common)
        self.routine_workloads = re.compile(
            "|".join(filter(None, (runtime.routine_workloads for runtime in contents.runtimes))) or "(?!)"
        )
        waits = [step.match for runtime in contents.runtimes for step in runtime.steps if step.waiting]
        self.chatter = re.compile("|".join([*waits, *(each for one in contents.runtimes for each in one.chatter)]))
        """Matches the lines that a server goes on printing while it gets no further."""
        self.hits_in = lru_cache(maxsize=4096)(self._hits_in)

    def sift(self, text: bytes) -> tuple[list[int], list[Search]]:
        """In one pass, gives an offset in every line that can begin a message, and where to look for traffic."""
        matches, first = self._sieve.matches(text), self._message_cues
        traffic = [(cue - first, end) for cue, end in matches if cue >= first]
        return sorted([end - 1 for cue, end in matches if cue < first]), self._traffic.searches(text, traffic)

    def search(self, pattern: str, text: str) -> "regex.Match[str] | None":
        if pattern in self.slow_patterns:
            return None
        # Looking for its plain words is far quicker than running the pattern.
        cues = self._cues.get(pattern)
        if cues and text.isascii() and not any(map(text.lower().__contains__, cues)):
            return None
        compiled = self._compiled.get(pattern)
        if compiled is None:
            compiled = self._compiled[pattern] = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
        try:
            return within(PATTERN_SECONDS, lambda seconds: compiled.search(text, timeout=seconds, concurrent=False))
        except TimeoutError:
            if len(text) > _SHORT_TEXT:
                # One absurd line must not switch a sound pattern off for every workload.
                return self.search(pattern, text[:_SHORT_TEXT])
        self.slow_patterns.add(pattern)
        log.warning("A pattern took over %s s on one line and is switched off: %s", PATTERN_SECONDS, pattern)
        return None

    def holds(self, pattern: Pattern, context: str, thread: str) -> bool:
        """Checks the conditions besides `match`."""
        return not (
            (pattern.thread and not self.search(pattern.thread, thread))
            or (pattern.with_ and not self.search(pattern.with_, context))
            or (pattern.unless and self.search(pattern.unless, context))
        )

    def _hits_in(self, text: str) -> tuple[Hit, ...]:
        """Gives the rules whose `match` is in one unwrapped line, in the catalog's order."""
        return tuple(
            Hit(rule, *found.span(), {name: value for name, value in found.groupdict().items() if value})
            for rule in self._cued_rules(text)
            if (found := self.search(rule.pattern.match, text))
        )

    def _cued_rules(self, text: str) -> list[Rule]:
        cues = self._rule_sieve.matches(text.encode(errors="replace"))
        rules = {rule.number: rule for cue, _ in cues for rule in self._rules_by_cue[cue]}
        return [rule for _, rule in sorted(rules.items())]
