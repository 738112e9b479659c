"""Finds the lines that match any of many patterns, in one pass of Hyperscan."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path

import hyperscan

_ESCAPES = {code: f"\\x{code:02x}" for code in range(128) if not chr(code).isalnum()}


class Sieve:
    """Patterns in Hyperscan's dialect, matched without regard to case. Safe to share between threads."""

    def __init__(self, patterns: Sequence[str], *, once: Sequence[str] = ()) -> None:
        """Of the patterns in `once`, which are numbered after the others, only the first match is given."""
        usual = hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_MULTILINE
        flags = [usual] * len(patterns) + [usual | hyperscan.HS_FLAG_SINGLEMATCH] * len(once)
        self._database = _database([pattern.encode() for pattern in (*patterns, *once)], flags)
        self._local = threading.local()

    def matches(self, text: bytes) -> list[tuple[int, int]]:
        """Gives each match as its pattern's index and the offset at which it ends."""
        found: list[tuple[int, int]] = []
        if not hasattr(self._local, "scratch"):
            self._local.scratch = hyperscan.Scratch(self._database)
        self._database.scan(
            text,
            match_event_handler=lambda index, _start, end, _flags, _context: found.append((index, end)),
            scratch=self._local.scratch,
        )
        return found


def escape(literal: str) -> str:
    return literal.translate(_ESCAPES)


def cache_path(kind: str, content: bytes) -> Path:
    """Names a file for something that is slow to make from `content`. It is safe to delete."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 - never raises
    return folder / "whydown" / f"{kind}-{hashlib.sha256(content).hexdigest()[:24]}"


def write_cache(path: Path, content: bytes) -> None:
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(content)
        draft.replace(path)


def _database(patterns: list[bytes], flags: list[int]) -> hyperscan.Database:
    path = cache_path("sieve", b"\n".join([hyperscan.__version__.encode(), bytes(flags), *patterns]))  # type: ignore[attr-defined]
    with contextlib.suppress(OSError, hyperscan.error):
        return hyperscan.loadb(path.read_bytes(), hyperscan.HS_MODE_BLOCK)
    database = hyperscan.Database()
    database.compile(patterns, ids=list(range(len(patterns))), flags=flags)
    write_cache(path, hyperscan.dumpb(database))
    return database
