"""Knows a redacted text when it is sent again, without keeping it.

A trace is a salted hash of the text, its size, and four bytes of it that say where to try the hash.
"""

import hashlib
import os
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import sqlalchemy as sa

from ingest.masking.masker import MASK
from ingest.matching.sieve import Sieve
from store.database.connection import cursor_of
from store.purging.tables import purge_traces

_CUE_BYTES = 4
_SHORTEST_BYTES = 8


class _Trace(NamedTuple):
    digest: bytes
    salt: bytes
    cue: bytes
    cue_at: int
    size: int


class Traces:
    """Those of all purges up to one."""

    def __init__(self, last_purge: int = 0, traces: Sequence[_Trace] = ()) -> None:
        self._last_purge, self._traces = last_purge, traces
        self._sieve = Sieve(["".join(f"\\x{byte:02x}" for byte in each.cue) for each in traces]) if traces else None

    def brought_up_to_date(self, connection: sa.Connection) -> "Traces":
        if (last := last_purge(connection)) == self._last_purge:
            return self
        rows = connection.execute(sa.select(*(purge_traces.c[name] for name in _Trace._fields)))
        return Traces(last, [_Trace(*row) for row in rows])

    def mask(self, text: bytes) -> bytes:
        spans = []
        for index, cue_end in self._sieve.matches(text) if self._sieve else ():
            trace = self._traces[index]
            start = cue_end - _CUE_BYTES - trace.cue_at
            if start >= 0 and _digest(text[start : start + trace.size], trace.salt) == trace.digest:
                spans.append((start, start + trace.size))
        parts, done = [], 0
        for start, end in sorted(spans):
            parts += [text[done:start], MASK.encode()] if start >= done else []
            done = max(done, end)
        return b"".join([*parts, text[done:]]) if spans else text


def last_purge(connection: sa.Connection) -> int:
    """What a process has kept in memory from before a purge may hold what that removed."""
    last: int = next(cursor_of(connection).execute("SELECT coalesce(max(id), 0) FROM purges"))[0]
    return last


def save_traces(connection: sa.Connection, purge_id: int, texts: Collection[str]) -> None:
    """Leaves out a text so short that its trace would give it away."""
    rows = []
    for text in (each.encode() for each in texts):
        if len(text) >= _SHORTEST_BYTES:
            salt, at = os.urandom(16), _oddest_place(text)
            trace = _Trace(_digest(text, salt), salt, text[at : at + _CUE_BYTES], at, len(text))
            rows.append({"purge_id": purge_id, **trace._asdict()})
    if rows:
        connection.execute(purge_traces.insert(), rows)


def _digest(text: bytes, salt: bytes) -> bytes:
    return hashlib.blake2b(text, digest_size=16, salt=salt).digest()


def _oddest_place(text: bytes) -> int:
    """Each time that the cue shows in a log costs a hash, and a mix of letters and digits seldom shows."""
    changes = [chr(one).isalpha() != chr(other).isalpha() for one, other in pairwise(text)]
    return max(range(len(text) - _CUE_BYTES + 1), key=lambda at: (sum(changes[at : at + _CUE_BYTES - 1]), at))
