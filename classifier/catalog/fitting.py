"""Reads `corpus/remedies.yaml`: what remedies know of platforms and runtimes."""

from functools import cache

from msgspec import Struct

from classifier.catalog.loading import read_corpus_file


class Commands(Struct, forbid_unknown_fields=True):
    exec: str = ""
    note: str = ""
    """Said once, after a remedy that uses `exec`."""
    logs: str = ""


class Platform(Struct, forbid_unknown_fields=True):
    unit: str
    running: Commands
    crashed: Commands
    signs: str = ""
    causes: list[str] = []
    docs_at: list[str] = []


class RuntimeHelp(Struct, forbid_unknown_fields=True):
    port: int = 0
    health: str = ""
    docs: str = ""
    docs_at: list[str] = []
    earlier: str = ""


class AdvicePatterns(Struct, forbid_unknown_fields=True):
    match: str
    unless: str


class Fitting(Struct, forbid_unknown_fields=True):
    platforms: dict[str, Platform]
    runtimes: dict[str, RuntimeHelp]
    advice: AdvicePatterns


@cache
def fitting() -> Fitting:
    return read_corpus_file("remedies.yaml", Fitting)
