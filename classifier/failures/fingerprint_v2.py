"""Version 2 of the fingerprint: version 1, but for the failures that it merged or split wrongly.

Every other failure keeps its fingerprint of version 1. As there, the results must never change.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from classifier.failures import fingerprint_v1
from classifier.records import Frame

_TEXT_CHARS = 300
"""As much of a message as a sample keeps."""
# A name in the code is the same each time, so two names are two bugs. A key or a value may be a request's own.
_NAME_IN_CODE = re.compile(
    r"\bname '(\w+)' is not defined|\blocal variable '(\w+)'|\bhas no attribute '(\w+)'"
    r"|\bunexpected keyword argument '(\w+)'"
)
_MISSING_FILE = re.compile(r"No such file or directory: ['\"]([^'\"]+)['\"]")
# An upload or a scratch file has another name in each request.
_PASSING_FILE = re.compile(
    r"(?<![^\s'\"=(])(?:[^\s'\"]*\.(?:jpe?g|png|gif|webp|bmp|tiff?|wav|mp[34]|flac|ogg|webm|mov|pdf|docx?)\b"
    r"|(?:/var)?/tmp/(?!models/)[^\s'\":,]+)",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"[0-9a-f-]{16,}|\d{4,}|^tmp\w{6,8}\b")


def file_name(path: str) -> str:
    """Leaves out the folder, which a server may make anew at each start, and a shard's or a download's number."""
    return _SERIAL.sub("#", re.split(r"[\\/]", path.rstrip("\\/"))[-1])


@lru_cache(maxsize=4096)
def subject_of(text: str) -> str:
    """Gives the name or the file that an error is about, if another one would need another fix."""
    text = text[:_TEXT_CHARS]
    if name := _NAME_IN_CODE.search(text):
        return name[name.lastindex or 0]
    missing = _MISSING_FILE.search(text)
    return file_name(missing[1]) if missing and not _PASSING_FILE.match(missing[1]) else ""


@lru_cache(maxsize=4096)
def wording_of(text: str) -> str:
    """Gives what two occurrences of one error have in common."""
    without_files, files = _PASSING_FILE.subn("#", text[:_TEXT_CHARS])
    if subject := subject_of(text):
        return f"{fingerprint_v1.mask_ids(without_files)} {subject}"
    return fingerprint_v1.mask_ids(without_files if files else text)


def of_cause(cause_id: str, model: str, facts: Mapping[str, str], path: str) -> str:
    return narrowed(fingerprint_v1.of_cause(cause_id, model, facts), file_name(path))


def of_stack(exception: str, model: str, frames: Sequence[Frame], text: str) -> str:
    return narrowed(fingerprint_v1.of_stack(exception, model, frames), subject_of(text))


def of_message(text: str, wording: str, model: str) -> str:
    is_as_before = wording == fingerprint_v1.mask_ids(text)
    return fingerprint_v1.of_message(text, model) if is_as_before else _digest("message", wording, model)


def of_cut_traceback(model: str) -> str:
    """Where a traceback was cut says nothing of the failure."""
    return _digest("cut", model)


def narrowed(fingerprint: str, subject: str) -> str:
    return _digest(fingerprint, subject) if subject else fingerprint


@lru_cache(maxsize=4096)
def _digest(*parts: str) -> str:
    return "2:" + hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]
