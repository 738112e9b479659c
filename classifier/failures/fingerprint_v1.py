"""Version 1 of the fingerprint, which says which failures are one incident.

Stored incidents are found by it, so its results must never change. A new way of grouping is a new file.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from classifier.records import Frame

INNERMOST_FRAMES = 3
_MESSAGE_CHARS = 200
_KEPT_NUMBER = (
    r"(?i:status|status[ _]code|code|signal|errno|http|exit|exitcode)[ =:]{1,3}-?\d{1,3}\b|HTTP/[\d.]+\"? \d{3}"
)
_VARYING = re.compile(
    rf"(?P<kept>{_KEPT_NUMBER})|\b[0-9a-fA-F]{{8}}-[0-9a-fA-F-]{{27}}\b|(?<=[\w)])-[bcdfghj-np-tv-xz24-9]{{5,10}}\b"
    r"|\S+@\S+\.\w+|(?<==)(?:\"[^\"]*\"|[^\s,]+)|(?<!\w)'[^'\s]{1,80}'|(?<!\w)\"[^\"\s]{1,120}\"|(?<=\?)\S+"
    r"|(?<![A-Za-z0-9])[A-Za-z0-9]*\d[A-Za-z0-9]*"
)
_ERROR_FIELD = re.compile(r"\b(err|error|msg|reason)=\"?")
_RUNS = re.compile(r"#(?:[-+.:,/ _]{0,2}#)+")


@lru_cache(maxsize=4096)
def mask_ids(text: str) -> str:
    """Masks what varies between two occurrences of one error. Status codes, exit codes and signals stay."""
    text = _ERROR_FIELD.sub(r"\1: ", text.strip()[:1000])
    return _RUNS.sub("#", _VARYING.sub(lambda found: found["kept"] or "#", text).replace("-#", "#"))[:_MESSAGE_CHARS]


def of_cause(cause_id: str, model: str, facts: Mapping[str, str]) -> str:
    return _digest("cause", cause_id, model, *(f"{name}={value}" for name, value in sorted(facts.items())))


def of_stack(exception: str, model: str, frames: Sequence[Frame]) -> str:
    places = [f"{_file_name(frame.file)}:{frame.function}" for frame in frames[-INNERMOST_FRAMES:]]
    return _digest("stack", exception, model, *places)


def of_message(text: str, model: str) -> str:
    return _digest("message", mask_ids(text), model)


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


@lru_cache(maxsize=4096)
def _digest(*parts: str) -> str:
    return "1:" + hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]
