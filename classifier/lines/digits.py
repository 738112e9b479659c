"""In a storm, lines differ mostly in their digits. What does not depend on those is worked out once, on zeros."""

from functools import cache
from typing import Any

from ingest.matching.cues import parse_pattern

LONGEST_REMEMBERED = 1000
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_DIGITS = b"0123456789"


def zeroed(text: str) -> bytes:
    """Once decoded, it has as many characters as the text."""
    return text.encode(errors="replace").translate(_ZEROS)


@cache
def tells_digits_apart(pattern: str) -> bool:
    """If not, the pattern matches a text just where it matches that text zeroed."""
    return _tells_apart(parse_pattern(pattern))


def _tells_apart(node: Any) -> bool:
    if node is None or isinstance(node, int):
        return False
    match getattr(node[0], "name", "") if len(node) else "":
        case "LITERAL" | "NOT_LITERAL":
            return node[1] in tuple(_DIGITS)
        case "RANGE":
            return len({node[1][0] <= digit <= node[1][1] for digit in _DIGITS}) > 1
        case "GROUPREF":
            return True
    return any(map(_tells_apart, node))
