"""Plain text for a terminal."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Keeps a log's control characters from acting on the terminal."""
    return _CONTROL.sub("\ufffd", text)


def warn(message: object) -> None:
    print(printable(f"whydown: {message}"), file=sys.stderr)
