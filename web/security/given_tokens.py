"""Tokens that come from a Secret, through the environment or a mounted file."""

import logging
import re
from pathlib import Path

from store.access.scope import Scope
from store.access.tokens import PERMISSIONS, Caller, digest_of

log = logging.getLogger(__name__)
_SHORTEST = 16
_FORM = "TOKEN scopes=ingest,read [name=NAME] [cluster=NAME] [namespaces=A,B]"


class GivenTokens:
    """The file is read again when it changes, so that tokens rotate with no restart."""

    def __init__(self, text: str = "", file: Path | None = None) -> None:
        """Raises ValueError or OSError if they cannot be read."""
        self._fixed = _parse(text)
        self._file = file
        self._changed = file.stat().st_mtime_ns if file else 0
        self._from_file = _parse(file.read_text("utf-8-sig")) if file else {}

    def __len__(self) -> int:
        return len(self._fixed) + len(self._from_file)

    def find(self, digest: bytes) -> Caller | None:
        try:
            if self._file and (changed := self._file.stat().st_mtime_ns) != self._changed:
                self._changed = changed
                self._from_file = _parse(self._file.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            log.warning("The tokens file cannot be read, so its earlier tokens stay: %s", error)
        return self._fixed.get(digest) or self._from_file.get(digest)


def _parse(text: str) -> dict[bytes, Caller]:
    entries = [
        entry.split() for entry in re.split(r"[;\n]", text) if entry.strip() and not entry.lstrip().startswith("#")
    ]
    callers = {}
    for number, (secret, *words) in enumerate(entries, 1):
        fields = dict(word.partition("=")[::2] for word in words)
        scopes = frozenset(fields.get("scopes", "").split(","))
        if fields.keys() - {"scopes", "name", "cluster", "namespaces"} or scopes - set(PERMISSIONS):
            raise ValueError(f"token {number} is not of the form `{_FORM}`; the scopes are {', '.join(PERMISSIONS)}")
        if len(secret) < _SHORTEST:
            raise ValueError(f"token {number} is shorter than {_SHORTEST} characters")
        if "" in fields.values():
            raise ValueError(f"token {number} has a field with no value")
        scope = Scope(fields.get("cluster"), tuple(filter(None, fields.get("namespaces", "").split(","))))
        callers[digest_of(secret)] = Caller(fields.get("name", f"token {number}"), scopes, scope)
    return callers
