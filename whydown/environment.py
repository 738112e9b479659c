"""The few settings that `scan` shares with the server. It reads them here, as pydantic is slow to import."""

from collections.abc import Mapping

from ingest.masking.masker import Masker
from ingest.naming.rules import Rules
from ingest.prepare import Preparer


def preparer_from_environment(environment: Mapping[str, str]) -> Preparer:
    """Raises ValueError for a pattern or a rule that is not valid."""
    return Preparer(masker_from_environment(environment), Rules(workloads=environment.get("WHYDOWN_WORKLOADS", "")))


def masker_from_environment(environment: Mapping[str, str]) -> Masker:
    """Raises ValueError for a pattern that is not valid."""
    patterns = [line for line in environment.get("WHYDOWN_MASK", "").splitlines() if line.strip()]
    prompts = environment.get("WHYDOWN_MASK_PROMPTS", "true").lower() not in ("0", "false", "no", "off")
    return Masker(patterns, prompts=prompts)
