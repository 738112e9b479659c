"""Rejoins a line that PowerShell broke at the width of its window. It leaves the space at the break."""

from classifier.catalog import Catalog
from classifier.lines import stacks
from classifier.lines.line import Line

MOST_PARTS = 12
_SHORTEST_PART = 40


def may_be_broken(raw: str) -> bool:
    return raw.endswith(" ") and len(raw) >= _SHORTEST_PART and raw[-2] != " "


def is_rest_of(text: str, below: Line, below_raw: str, catalog: Catalog) -> bool:
    """Takes a line's text so far, and the line below it with and without its wrappers."""
    if below.begins or below.text != below_raw or not below_raw[:1].strip():
        return False
    shape = stacks.parse(below_raw).shape
    # An exception begins a message of its own, unless these words pass one on.
    return shape == "other" or (shape == "exception" and any(h.rule.kind == "relays" for h in catalog.hits_in(text)))
