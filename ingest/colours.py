"""Strips a terminal's colour codes, in each form in which they reach a log."""

import re

# The escape byte, or what JSON, Python, a shell, syslog or an editor turned it into; then the code.
COLOUR = rb"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|#033|\xef\xbf\xbd|\xe2\x90\x9b)\[[0-9;?]{0,30}[A-Za-z]"
_COLOUR = re.compile(COLOUR)
# The form that a terminal obeys. The pages hide it, so a search of them skips it. The other forms stay on the screen.
TERMINAL_COLOUR = r"\x1b\[[0-9;]*[A-Za-z]"
_WITHOUT_ESCAPE = re.compile(r"(?:\^\[)?\[(?:[0-4]|[39]\d|\d\d?;[\d;]{1,20})m")


def strip_colours(text: bytes) -> bytes:
    return _COLOUR.sub(b"", text)


def strip_pasted_colours(line: str) -> str:
    """Pasting may drop the escape byte. What is left can be ordinary text, so a line must hold a reset code too."""
    return _WITHOUT_ESCAPE.sub("", line) if "[0m" in line else line
