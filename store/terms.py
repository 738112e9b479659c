"""What a search box's text asks for."""

import re

# Phones and word processors curl the quotes.
_TERM = re.compile(r'(?:^|(?<=\s))["“]([^"“”]+)["”](?=\s|$)|(\S+)')


def terms_of(query: str | None) -> list[str]:
    """Gives its words and quoted phrases in lower case. A match has them all."""
    return [phrase or word for phrase, word in _TERM.findall((query or "").lower())]
