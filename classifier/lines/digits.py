"""In a storm, lines differ mostly in their digits. What does not depend on those is worked out once, on zeros."""

LONGEST_REMEMBERED = 1000
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def zeroed(text: str) -> bytes:
    """Once decoded, it has as many characters as the text."""
    return text.encode(errors="replace").translate(_ZEROS)
