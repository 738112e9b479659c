"""The few settings that `scan` shares with the server. It reads them here, as pydantic is slow to import."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from classifier.starts.life import STALLED_AFTER
from ingest.masking.masker import Masker
from ingest.naming.rules import Rules
from ingest.prepare import Preparer

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def preparer_from_environment(environment: Mapping[str, str]) -> Preparer:
    """Raises ValueError for a pattern or a rule that is not valid."""
    return Preparer(masker_from_environment(environment), Rules(workloads=environment.get("WHYDOWN_WORKLOADS", "")))


def masker_from_environment(environment: Mapping[str, str]) -> Masker:
    """Raises ValueError for a pattern that is not valid."""
    patterns = [line for line in environment.get("WHYDOWN_MASK", "").splitlines() if line.strip()]
    prompts = environment.get("WHYDOWN_MASK_PROMPTS", "true").lower() not in ("0", "false", "no", "off")
    return Masker(patterns, prompts=prompts)


def parse_span(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (found := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?([smhd])", value.strip())):
        raise ValueError("must be a length of time such as 30s, 15m, 12h or 14d")
    return timedelta(**{_UNITS[found[2]]: float(found[1])})


def stalled_after_from_environment(environment: Mapping[str, str]) -> int:
    """Gives microseconds. Raises ValueError for what is no length of time."""
    try:
        span = parse_span(environment.get("WHYDOWN_STALLED_AFTER") or timedelta(microseconds=STALLED_AFTER))
    except ValueError as error:
        raise ValueError(f"WHYDOWN_STALLED_AFTER: {error}") from None
    if span < timedelta(seconds=1):
        raise ValueError("WHYDOWN_STALLED_AFTER: must be a second or more")
    return int(span // timedelta(microseconds=1))
