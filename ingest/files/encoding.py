"""Tells UTF-8, UTF-16 and UTF-32 apart, for files, uploads and the shipper alike."""

import json
import re

START_BYTES = 512
_LATIN_TEXT = re.compile("[\t\n\r\x1b -\xff]+")


def encoding_of(start: bytes) -> str:
    """Takes a file's first START_BYTES or more. The name includes the byte order, so it decodes any later part too."""
    # JSON's rule looks only at the first bytes. Statistical detectors misjudge logs with colours or damaged bytes.
    match name := json.detect_encoding(start):
        case "utf-16" | "utf-32":
            return name + ("-le" if start[0] == 0xFF else "-be")
        case "utf-8-sig":
            return "utf-8"
    # Whatever it starts with, most of a log is Latin, so in UTF-16 every other byte is mostly NUL.
    even, odd = start[0:START_BYTES:2], start[1:START_BYTES:2]
    for wide, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if len(high) > 4 and high.count(0) > 0.9 * len(high) and 0 not in low:
            return wide
    # NULs also start binary files, and UTF-8 logs that were truncated in place.
    return name if _LATIN_TEXT.fullmatch(start[:8].decode(name, "replace")) else "utf-8"
