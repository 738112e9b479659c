"""Works out plain text that every match of a regular expression must contain."""

import re
from collections.abc import Iterable
from importlib import import_module
from itertools import product
from typing import Any

# The standard library has no public parser for its expressions; Hypothesis and others lean on this one too.
parse_pattern: Any = import_module("re._parser").parse

SHORTEST_CUE = 4
_MOST_SPELLINGS = 48
# JSON and Go escape these, so a wrapped line may not hold them as they are.
_ESCAPED = "\"'\\<>&"


def cues_of(pattern: str) -> list[str]:
    """Gives lower-case texts, one of which is in every match. Raises ValueError if there are none worth sifting by."""
    try:
        cues = _best_cues(parse_pattern(pattern))
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if _worth(cues)[0] < SHORTEST_CUE:
        raise ValueError(f"every alternative needs {SHORTEST_CUE} or more consecutive plain characters")
    return sorted(cues)


def _worth(cues: set[str]) -> tuple[int, int]:
    return min((len(cue.strip()) for cue in cues), default=0), -len(cues)


def _best_cues(sequence: Iterable[tuple[Any, Any]]) -> set[str]:
    choices, current = [], {""}
    for operator, argument in sequence:
        spellings = _spellings(operator.name, argument)
        if spellings and len(current) * len(spellings) <= _MOST_SPELLINGS:
            current = {head + tail for head, tail in product(current, spellings)}
            choices.append(current)
        else:
            current = spellings or {""}
            choices += [current, _inner_cues(operator.name, argument)]
    return max(choices, key=_worth, default=set())


def _inner_cues(operator: str, argument: Any) -> set[str]:
    match operator:
        case "SUBPATTERN":
            return _best_cues(argument[3])
        case "ATOMIC_GROUP":
            return _best_cues(argument)
        case "BRANCH":
            branches = [_best_cues(branch) for branch in argument[1]]
            return set().union(*branches) if all(branches) else set()
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT" if argument[0] > 0:
            return _best_cues(argument[2])
    return set()


def _spellings(operator: str, argument: Any) -> set[str] | None:
    """Gives every text that a part of a pattern can match, if there are only a few."""
    match operator:
        case "LITERAL" if 32 <= argument < 127 and chr(argument) not in _ESCAPED:
            return {chr(argument).lower()}
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return {""}
        case "IN" if len(argument) <= 4:
            return _union([_spellings(member.name, value) for member, value in argument])
        case "SUBPATTERN":
            return _sequence_spellings(argument[3])
        case "BRANCH":
            return _union([_sequence_spellings(branch) for branch in argument[1]])
        case "MAX_REPEAT" | "MIN_REPEAT" if argument[:2] == (0, 1):
            return _union([{""}, _sequence_spellings(argument[2])])
    return None


def _sequence_spellings(sequence: Iterable[tuple[Any, Any]]) -> set[str] | None:
    current = {""}
    for operator, argument in sequence:
        spellings = _spellings(operator.name, argument)
        if not spellings or len(current) * len(spellings) > _MOST_SPELLINGS:
            return None
        current = {head + tail for head, tail in product(current, spellings)}
    return current


def _union(parts: list[set[str] | None]) -> set[str] | None:
    return None if None in parts else set().union(*filter(None, parts))
