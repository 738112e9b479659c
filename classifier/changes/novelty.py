"""Finds the lines that only the failing start logged, and where it fell short of a healthy one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from classifier.catalog import Catalog
from classifier.changes.openings import Opening
from classifier.failures.fingerprint_v1 import mask_ids
from classifier.lines.unwrap import strip_wrappers
from classifier.records import StartProfile

READY = "becoming ready"
_MOST_NEW = 10
_LINE_CHARS = 300
_READ_CHARS = 2000
_OF_A_STACK = re.compile(r"\s|Traceback \(most recent|During handling of the above|The above exception")
_WORD = re.compile(r"[^\W\d_]{3}")

Lines = dict[str, str]
"""The first line of each shape, by shape, in order. A line's shape is what is left without its numbers and names."""


def lines_of(start: StartProfile, opening: Opening, catalog: Catalog) -> Lines:
    return _shapes(opening.before + opening.body if start.is_first else opening.body, catalog)


def new_lines(failing: Lines, healthy: Sequence[Opening], failure: Sequence[str], catalog: Catalog) -> list[str]:
    """Takes the failure's own lines, if it has any, and gives the last few before them."""
    known = [_shapes(opening.before + opening.body, catalog) for opening in healthy]
    ends = {_shape(line) for line in failure}
    before = takewhile(lambda shape: shape not in ends, failing)
    return [failing[shape] for shape in before if not any(shape in each for each in known)][-_MOST_NEW:]


def step_not_reached(failing: StartProfile, healthy: StartProfile) -> str:
    furthest = max((at for at, step in enumerate(healthy.steps, 1) if step in failing.steps), default=0)
    return [*healthy.steps, READY][furthest]


def line_not_reached(failing: Lines, healthy: Lines) -> str | None:
    """Gives the healthy start's line after the last one that both logged."""
    shapes = list(healthy)
    furthest = max((at for at, shape in enumerate(shapes, 1) if shape in failing), default=0)
    return healthy[shapes[furthest]] if 0 < furthest < len(shapes) else None


@lru_cache(maxsize=64)
def _shapes(text: str, catalog: Catalog) -> Lines:
    """Leaves out stacks, and the requests and chatter that depend on the callers."""
    traffic = {search.pattern for search in catalog.sift(text.encode())[1]}
    lines: Lines = {}
    for raw in text.split("\n"):
        if catalog.chatter.search(raw[:_READ_CHARS]) or any(pattern.search(raw.encode()) for pattern in traffic):
            continue
        # A progress bar draws all its states on one line.
        line = strip_wrappers(0, raw[:_READ_CHARS], catalog).text.rstrip().rpartition("\r")[2]
        if _WORD.search(line) and not _OF_A_STACK.match(line):
            lines.setdefault(_shape(line), line[:_LINE_CHARS])
    return lines


def _shape(line: str) -> str:
    return " ".join(mask_ids(line).split())
