"""What a redaction looks for: in lines, and in the copies that whydown has made of them."""

import regex

from ingest.errors import BadInput
from ingest.masking.masker import MASK

MOST_FOUND = 1000
_SHORTEST_TEXT = 4
_SHORTEST_PIECE = 8
_SECONDS_PER_LINE = 2.0


class Secret:
    def __init__(self, text: str | None = None, pattern: str | None = None) -> None:
        """Takes one of the two. No error repeats it."""
        if text is not None and (len(text.strip()) < _SHORTEST_TEXT or "\n" in text or text in MASK):
            raise BadInput(f"the text must be one line of {_SHORTEST_TEXT} characters or more, and no part of {MASK}")
        try:
            self._pattern = regex.compile(regex.escape(text) if text else pattern or "")
        except regex.error as error:
            raise BadInput(f"the pattern is not a regular expression: {error}") from None
        if self._pattern.fullmatch(""):
            raise BadInput("the pattern matches empty text")
        self.text = text
        self.found = {text} if text else set()
        """The first different texts that it has matched."""

    def redact_line(self, line: str) -> str:
        try:
            return self._pattern.sub(self._mask, line, timeout=_SECONDS_PER_LINE)
        except TimeoutError:
            raise BadInput("the pattern is too slow on some line; nothing was changed") from None

    def redact_copy(self, copy: str) -> str:
        """A copy may be in lower case, as for searching, or cut short in the middle of the secret, as a title is."""
        copy = "\n".join(map(self.redact_line, copy.split("\n")))
        lowered = copy.lower()
        for found in self.found:
            if found[:_SHORTEST_PIECE].lower() in lowered or found[-_SHORTEST_PIECE:].lower() in lowered:
                copy = _without_pieces(copy.replace(found.lower(), MASK), found)
        return copy

    def is_in(self, text: str) -> bool:
        return any(match[0] for match in self._pattern.finditer(text))

    def may_be_in(self, stored: bytes) -> bool:
        """Rules most rows out without unpacking them."""
        if not self.text or not self.text.isascii():
            return True
        text, lowered = self.text.encode().lower(), stored.lower()
        return text[:_SHORTEST_PIECE] in lowered or text[-_SHORTEST_PIECE:] in lowered

    def _mask(self, match: regex.Match[str]) -> str:
        if match[0] in MASK:
            return match[0]
        if len(self.found) < MOST_FOUND and len(match[0]) >= _SHORTEST_PIECE:
            self.found.add(match[0])
        return MASK


def _without_pieces(copy: str, secret: str) -> str:
    """Masks the secret's beginning where the copy, or a line of it, is cut after it, and its end after an ellipsis."""
    for form in {secret, secret.lower()}:
        for size in range(len(form) - 1, _SHORTEST_PIECE - 1, -1):
            head, tail = form[:size], form[-size:]
            if head in copy:
                copy = regex.sub(rf"(?m){regex.escape(head)}(?= ?…|\.\.\.|$)", MASK, copy)
            if tail in copy:
                copy = regex.sub(rf"(?<=… ?|\.\.\.){regex.escape(tail)}", MASK, copy)
    return copy
