"""What a value looks like, where its name leaves a doubt."""

import re

_RUN = re.compile(rb"[A-Za-z0-9+]{8,}")
_LETTER_AND_DIGIT = re.compile(rb"[A-Za-z][0-9]|[0-9][A-Za-z]")
# Words in camel case are three letters or longer. Random letters seldom stay lower-case for so long.
_SHORT_HUMP = re.compile(rb"[a-z][A-Z][a-z]?(?![a-z])")
_UUID = re.compile(rb"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_PLACE = re.compile(
    rb"(?:~|\.{1,2})?/[\w.-]+(?:/[\w.-]*)*|[a-z0-9+]+://.*|[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|bin)"
)
_STAND_IN = re.compile(
    rb"(?i)none|null|nil|true|false|yes|no|on|off|undefined|unset|empty|n/a|required|optional|str|string"
    rb"|\W*(?:masked|redacted|hidden|filtered|removed|omitted)\W*|[*x.\s-]*|<[^>]*>?|\$\{?[A-Z_]+\}?|\$[({].*|\{.*\}|%s"
)
_ERROR = re.compile(
    rb"(?i)error|exception|fail|invalid|out of|too (?:long|many|large)|exceed|time(?:d )?out|cannot|can't|unable"
    rb"|refused|denied|forbidden|unauthori[sz]ed|unavailable|unsupported|expected|must "
    rb"|not (?:found|supported|allowed|be )|no such|no space|no module|killed|cancel|abort"
    rb"|overflow|is empty|closed|missing|mismatch|traceback|bad "
)


def is_random(value: bytes) -> bool:
    """Says whether a machine drew it, as against a word, a number, a name in code or a path."""
    if is_place(value):
        return False
    return bool(_UUID.fullmatch(value)) or any(
        len(_LETTER_AND_DIGIT.findall(run)) + len(_SHORT_HUMP.findall(run)) >= 2 for run in _RUN.findall(value)
    )


def is_password(value: bytes) -> bool:
    """Says whether it is random, or a word with the digits or signs that people add to one."""
    has_extras = re.search(rb"[A-Za-z][0-9]|[0-9][A-Za-z]|\w[!@#$%^&*+?~]", value)
    return len(value) >= 6 and b" " not in value and not is_place(value) and bool(has_extras or is_random(value))


def is_place(value: bytes) -> bool:
    """A path or URL says where a secret is. Base64 may start with a slash too, but has no short parts."""
    return bool(_PLACE.fullmatch(value)) and not re.match(rb"/[^/.]{20}", value)


def is_stand_in(value: bytes) -> bool:
    """Says whether it stands where a value would: `None`, `***`, `${TOKEN}`, a tokenizer's `</s>`."""
    return bool(_STAND_IN.fullmatch(value))


def tells_of_error(text: bytes) -> bool:
    return bool(_ERROR.search(text))
