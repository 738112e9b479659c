"""Tells UTF-8, UTF-16 and UTF-32 apart, for files, uploads and the shipper alike."""

import json
import re

START_BYTES = 8
_LATIN_TEXT = re.compile("[\t\n\r\x1b -\xff]+")


def encoding_of(start: bytes) -> str:
    """Takes a file's first START_BYTES or more. The name includes the byte order, so it decodes any later part too."""
    # JSON's rule looks only at the first bytes. Statistical detectors misjudge logs with colours or damaged bytes.
    match name := json.detect_encoding(start):
        case "utf-16" | "utf-32":
            return name + ("-le" if start[0] == 0xFF else "-be")
        case "utf-8" | "utf-8-sig":
            return "utf-8"
    # NULs also start binary files, and UTF-8 logs that were truncated in place.
    return name if _LATIN_TEXT.fullmatch(start[:START_BYTES].decode(name, "replace")) else "utf-8"
