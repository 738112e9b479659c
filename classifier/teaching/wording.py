"""Tells the words of an error that stay from those that differ each time, and makes a pattern of it."""

import re
from collections.abc import Collection
from typing import NamedTuple

_MOST_WORDS = 14
_TOKEN = re.compile(
    r"""
    (?P<code>(?i:status|code|signal|errno|http|exit|xid)[ =:(]{1,3}-?\d{1,3}\b)
    |(?P<any>\w+://[^\s'"`]+|[\w.+-]+@[\w.-]+|(?<![\w.])(?:[A-Za-z]:\\|~?\.{0,2}/)[^\s'"`,;)]+|\[masked\]
        |\w[\w.-]*(?:/[\w.-]+){2,}|(?=(?:[\w.:-]*?\d){2})(?=[\w.:-]*[A-Za-z])\w[\w.:-]{6,}\w|(?<==)[^\s,;)'"]+)
    |(?P<quoted>(?<==)"[^"\s]*")
    |(?P<numbers>\d+(?:[:,-]\d+|\.\d+(?=[:,-]\d))+(?:\.\d+)*)
    |(?P<number>\d+(?:\.\d+)*)
    |(?P<word>[^\W\d]+)
    |(?P<space>\s+)
    |.
    """,
    re.VERBOSE,
)
_WILDCARDS = {"any": r"\S+", "quoted": r"\S+", "numbers": r"\S+", "number": r"[\d.]+"}
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")


class Part(NamedTuple):
    text: str
    wildcard: str = ""
    """The pattern that stands for it, if it differs from one failure to the next."""
    is_word: bool = False


class Wording:
    """The start of a message. Status codes and quoted names stay, as another one usually needs another fix."""

    def __init__(self, message: str, names: Collection[str] = ()) -> None:
        """`names` are those of the place where it failed, such as its model's, which also vary."""
        named = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._parts: list[Part] = []
        for index, piece in enumerate(re.split(rf"(?<![\w./-])({named})(?![\w/-])", message)):
            self._parts += [Part(piece, r"\S+")] if index % 2 else map(_part, _TOKEN.finditer(piece))
        words = [index for index, part in enumerate(self._parts) if part.is_word][:_MOST_WORDS]
        start, stop = (words[0], words[-1] + 1) if words else (0, 0)
        closing = [part for part in self._parts[stop : stop + 1] if part.text in ("'", '"', ")", "]")]
        self._parts = self._parts[start:stop] + closing
        self.words = [part.text for part in self._parts if part.is_word]

    @property
    def pattern(self) -> str:
        return "".join(part.wildcard or _SPECIAL.sub(r"\\\g<0>", part.text) for part in self._parts)

    @property
    def summary(self) -> str:
        texts = (" " if part.text.isspace() else "…" if part.wildcard else part.text for part in self._parts)
        return "".join(texts)


def _part(token: re.Match[str]) -> Part:
    kind = token.lastgroup or ""
    if kind == "space" and token[0] != " ":
        return Part(token[0], r"\s+")
    return Part(token[0], _WILDCARDS.get(kind, ""), kind in ("word", "code"))
