"""The format of `corpus/changes.yaml`."""

from functools import cache

from msgspec import Struct

from classifier.catalog.loading import read_corpus_file


class Value(Struct, forbid_unknown_fields=True):
    what: str
    match: str
    early: bool = False
    """It may be logged before the line with which a start is known to begin."""


class Settings(Struct, forbid_unknown_fields=True):
    within: str
    pair: str
    ignore: str = ""
    names: dict[str, str] = {}
    unset_when_absent: bool = False
    """Otherwise a setting that only one start lists is taken to be unknown to the other's version."""
    early: bool = False


class Undo(Struct, forbid_unknown_fields=True):
    command: str
    number_of: str = ""
    stuck_pods: str = ""


class Knowledge(Struct, forbid_unknown_fields=True):
    values: list[Value]
    settings: list[Settings]
    likeliest: list[str]
    suspects: dict[str, str]
    undo: dict[str, Undo]


@cache
def knowledge() -> Knowledge:
    return read_corpus_file("changes.yaml", Knowledge)
