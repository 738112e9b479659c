"""Finds the names in a line that may have a secret or a prompt, and how each is tied to its value."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ingest.colours import COLOUR

_NAME_BYTES = bytes(code for code in range(128) if chr(code).isalnum() or chr(code) in "_.-")
_LONGEST_NAME = 64
_CONTEXT = 64
_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ESCAPE_LETTER = re.compile(rb"[nrt]|u00[0-9a-f]{2}")
_QUOTE = r"""(?:\\{0,7}["'`])"""
# What may follow the word that matters, as in API_KEY_2 or SecretString.
_SUFFIXES = ("value", "string", "str", "data", "base", "b64", "prod", "dev", "old", "new", "list", "ids")
_SUFFIX = rf"s?(?:[_.-]?(?:\d\d?|{'|'.join(_SUFFIXES)}))?"


class Tie(Enum):
    """How a name is tied to its value."""

    EQUALS = auto()
    """`name=value`"""
    SPACED_EQUALS = auto()
    """`name = value`, as in settings and in code"""
    COLON = auto()
    """`name: value`, as in data and in prose"""
    PAIR = auto()
    """`{"name": "NAME", "value": "VALUE"}`, on one line or two"""
    TAG = auto()
    """`<name>value</name>`"""
    COMMA = auto()
    """`("name", "value")`, which a list of names looks like too"""
    SPACE = auto()
    """`--name value`, `name is value`, or a table's row"""


_TIES = re.compile(
    (
        rf"(?P<PAIR>(?:{_QUOTE}|</\w+>)?[,;]?(?:[ \t]|\n|\\n){{0,40}}+<?{_QUOTE}?(?i:value){_QUOTE}? ?[:=>] *+)"
        rf"|{_QUOTE}?\]?(?:(?P<EQUALS>=(?![= >])|%3[dD]|\\u003[dD])"
        r"|(?P<SPACED_EQUALS>[ \t]*+(?::=|=>|->|=(?!=))[ \t]*+)"
        r"|(?P<COLON>[ \t]*+:(?!:|//)[ \t]*+))"
        r"|(?P<TAG>(?: [^<>\n]{0,80})?>(?:<!\[CDATA\[)?(?=[^<\n]{1,4096}+</))"
        rf"|(?P<COMMA>{_QUOTE}, ?(?=b?{_QUOTE}))"
        r"|(?P<SPACE>[ \t]++(?:(?:is|was|provided|used|set to|for \S{1,40}(?= is|:)(?: is)?):? |(?:\||│) *+)?)"
    ).encode()
)


class Field(NamedTuple):
    name: bytes
    words: list[str]
    """The name's words, in lower case and with no suffix."""
    before: bytes
    """The text just before the name, on its line."""
    tie: Tie
    at: int
    """Where its value starts."""

    @property
    def is_flag(self) -> bool:
        return self.name.startswith(b"-") and not self.name.startswith(b"---")

    @property
    def is_variable(self) -> bool:
        return self.name.isupper()

    @property
    def is_prose(self) -> bool:
        """Says whether the name is a sentence's word, as in `Error loading secret: ...`."""
        if self.tie is Tie.SPACE:
            return not self.is_flag
        return self.tie is Tie.COLON and bool(re.search(rb"[A-Za-z] \Z", self.before[-2:])) and self.name.isalpha()


def name_cue(words: str, *, spoken: str = "") -> str:
    """Gives a cue for the lines in which a name that ends in one of `words` has a value.

    After the words in `spoken` a space is enough, if something with a digit or a sign comes next.
    """
    tie = r"""[\\"'`\]]{0,9}[ \t]*[:=]|[\\"'],|(?: [a-z]+="[^"\n]*")?>[^ \n]| ->|%3d|\\u003d|[\\"',;]* *value|</name>"""
    cue = rf"(?:{words}){_SUFFIX}(?:{tie}|{COLOUR.decode()})"
    if spoken:
        cue += rf"|name: [\w\"'.-]*(?:{words}){_SUFFIX}[\"']?$|-(?:{words})s? "
        # A table's rule may be drawn with a character of three bytes.
        gap = r"[ \t|]+| +[^\x00-\x7f]{3} +| (?:is|was|provided|used|set to):? "
        cue += rf"|(?:{spoken})(?:{gap})[^\s\d]*[a-z][\d!@#$]|(?:{spoken}) for "
    return cue


class Finder:
    def __init__(self, words: str) -> None:
        """Takes the words in which a name may end, as alternatives of a regular expression."""
        self._ends = re.compile(rf"(?:{words}){_SUFFIX}(?![\w-])".encode())

    def name_ends(self, line: bytes) -> Iterator[int]:
        return (found.end() for found in self._ends.finditer(line.lower()))


def field_at(text: bytes, line_start: int, name_end: int) -> Field | None:
    if not (tie := _TIES.match(text, name_end)):
        return None
    head = text[max(line_start, name_end - _LONGEST_NAME - _CONTEXT) : name_end]
    before = head.rstrip(_NAME_BYTES)
    if before.endswith(b"\\") and (escape := _ESCAPE_LETTER.match(head, len(before))):
        before = head[: escape.end()]
    name = head[len(before) :]
    words = [word.lower().decode() for word in _WORD.findall(name)]
    if len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    return Field(name, words, before, Tie[str(tie.lastgroup)], tie.end()) if words else None
