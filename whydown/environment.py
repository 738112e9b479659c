"""The few settings that `scan` shares with the server. It reads them here, as pydantic is slow to import."""

from collections.abc import Mapping

from ingest.masking.masker import Masker


def masker_from_environment(environment: Mapping[str, str]) -> Masker:
    """Raises ValueError for a pattern that is not valid."""
    patterns = [line for line in environment.get("WHYDOWN_MASK", "").splitlines() if line.strip()]
    prompts = environment.get("WHYDOWN_MASK_PROMPTS", "true").lower() not in ("0", "false", "no", "off")
    return Masker(patterns, prompts=prompts)
