"""The format of the files in `corpus/places/`, which docs/places.md describes."""

from functools import cache
from typing import Literal

from msgspec import Struct

from classifier.catalog.loading import read_corpus_file

Phase = Literal["starting", "loading", "serving", "stopping"]


class Program(Struct, forbid_unknown_fields=True):
    """Says which area each part of a program belongs to. In each mapping the first pattern that fits decides."""

    raised_in: dict[str, str] = {}
    logged_by: dict[str, str] = {}
    reported_as: dict[str, str] = {}
    runtime: str = ""
    """Others have files of the same names, so `logged_by` holds only for this runtime's lines."""


class Programs(Struct, forbid_unknown_fields=True):
    helpers: str
    """Modules that raise on their caller's behalf."""
    loggers: list[str]
    """Each finds the `file` and `line` in a line's prefix."""
    programs: dict[str, Program]


class PlaceRule(Struct, forbid_unknown_fields=True):
    cause: str
    raises: str = ""
    says: str = ""
    about: str = ""
    unless: str = ""
    phases: list[Phase] = []
    facts: dict[str, str] = {}


class Areas(Struct, forbid_unknown_fields=True):
    words: dict[str, str]
    """Parts of patterns that several rules share. A rule includes one as `<name>`."""
    everywhere: list[PlaceRule]
    areas: dict[str, list[PlaceRule]]
    anywhere: list[PlaceRule]
    """Kinds of complaint that mean the same in any program. They follow each area's own rules."""


class PhaseSign(Struct, forbid_unknown_fields=True):
    phase: Phase
    frames: str = ""
    says: str = ""


@cache
def programs() -> Programs:
    return read_corpus_file("places/programs.yaml", Programs)


@cache
def areas() -> Areas:
    found = read_corpus_file("places/areas.yaml", Areas)
    for rules in (found.everywhere, *found.areas.values(), found.anywhere):
        for rule in rules:
            rule.raises, rule.says, rule.about, rule.unless = (
                _spelt_out(pattern, found.words) for pattern in (rule.raises, rule.says, rule.about, rule.unless)
            )
            if rule.about:
                rule.says, rule.about = rf"\A(?=[\s\S]*?(?:{rule.about}))[\s\S]*?(?:{rule.says})", ""
    found.areas = {area: [*rules, *found.anywhere] for area, rules in found.areas.items()}
    # In code that is not known, a later link of a chain may only wrap this one.
    found.areas["elsewhere"].append(PlaceRule("unknown"))
    return found


@cache
def phase_signs() -> list[PhaseSign]:
    return read_corpus_file("places/phases.yaml", list[PhaseSign])


def _spelt_out(pattern: str, words: dict[str, str]) -> str:
    """A word may include those listed before it."""
    for name, part in reversed(words.items()):
        pattern = pattern.replace(f"<{name}>", f"(?:{part})")
    return pattern
