"""In a storm, lines differ mostly in their digits. What does not depend on those is worked out once, on zeros."""

import re
from functools import cache

LONGEST_REMEMBERED = 1000
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_SAME_FOR_ALL_DIGITS = re.compile(r"(?<!\\)\{\d*,?\d*\}|(?<=[\[a-zA-Z_])0-9")
_NAMES_A_CHARACTER = re.compile(r"[0-9]|\(\?P=|\\N")


def zeroed(text: str) -> bytes:
    """Once decoded, it has as many characters as the text."""
    return text.encode(errors="replace").translate(_ZEROS)


@cache
def tells_digits_apart(pattern: str) -> bool:
    """Errs towards yes."""
    return bool(_NAMES_A_CHARACTER.search(_SAME_FOR_ALL_DIGITS.sub("", pattern)))
