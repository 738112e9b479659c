"""Puts a 5xx in words, where its access line has no text of its own to be found by.

A symptom's pattern needs such text. With a bare `500` for it, many healthy lines would have to be read.
"""

import re
from collections.abc import Callable

from classifier.lines.line import Line

# Ray Serve's line, and llama.cpp's.
_BARE = re.compile(
    r"(?:[\d.:\[\]a-f]+ )?(GET|POST|PUT|PATCH|DELETE) (/\S*) (5\d\d) [\d.]+ms$"
    r"|srv .{0,40}request: (POST) (/\S*) \S+ (5\d\d)$"
)


def in_words(method: str, path: str, status: object) -> str:
    return f"{method} {path.partition('?')[0]} was answered with status {status}"


def restate(line: Line, _: Callable[[int], str]) -> None:
    if found := _BARE.match(line.text):
        line.text = in_words(*filter(None, found.groups()))
