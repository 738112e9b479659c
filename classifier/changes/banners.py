"""Reads versions and settings from the opening of a start."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from classifier.changes.knowledge import Settings, knowledge
from classifier.changes.openings import Opening
from ingest.matching.cues import cues_of
from ingest.matching.patience import within

_SECONDS = 1.0


class Traits(NamedTuple):
    """Things that are told together, by name."""

    values: dict[str, str]
    complete: bool = False
    """What is not among them was not set. Otherwise it is not known."""


@lru_cache(maxsize=256)
def banner_traits(opening: Opening, *, is_first: bool) -> dict[str, Traits]:
    """Takes whether the start is its run's first. The keys say which traits are comparable."""
    values: dict[str, str] = {}
    text = f"{opening.before}{opening.body}".lower()
    for value in knowledge().values:
        is_sought = value.what not in values and _may_match(value.match, text)
        if is_sought and (found := _own(value.match, opening, early=value.early or is_first)):
            values[value.what] = found["value"].strip()
    traits = {"banner": Traits(values)}
    for settings in knowledge().settings:
        is_sought = _may_match(settings.within, text)
        if is_sought and (found := _own(settings.within, opening, early=settings.early or is_first)):
            traits[settings.within] = Traits(dict(_pairs(settings, found["settings"])), settings.unset_when_absent)
    return traits


def _may_match(pattern: str, lower_text: str) -> bool:
    """Looking for its plain words is far quicker than running it."""
    return any(cue in lower_text for cue in _cues(pattern))


@cache
def _cues(pattern: str) -> list[str]:
    try:
        return cues_of(pattern)
    except ValueError:
        return [""]


def _own(pattern: str, opening: Opening, *, early: bool) -> "regex.Match[str] | None":
    """Gives the match nearest to the banner: a further one may be the last start's, or the next one's."""
    after = next(iter(_matches(pattern, opening.body)), None)
    before = list(_matches(pattern, opening.before))[-1:] if early else []
    if not before or not after:
        return next(iter(before), after)
    is_nearer = opening.before.count("\n", before[0].start()) < opening.body.count("\n", 0, after.start())
    return before[0] if is_nearer else after


def _pairs(settings: Settings, text: str) -> Iterator[tuple[str, str]]:
    for found in _matches(settings.pair, text):
        if not regex.fullmatch(settings.ignore, found["name"]):
            value = found["value"].strip()
            quoted = regex.fullmatch(r"""'([^']*)'|"([^"]*)\"""", value)
            yield settings.names.get(found["name"], found["name"]), (value[1:-1] if quoted else value) or "(empty)"


def _matches(pattern: str, text: str) -> "list[regex.Match[str]]":
    try:
        return within(_SECONDS, lambda seconds: list(regex.finditer(pattern, text, regex.MULTILINE, timeout=seconds)))
    except TimeoutError:
        return []
