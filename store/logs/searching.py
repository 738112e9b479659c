"""Finds text in stored lines as it is on the screen: in either case, and with no colour codes."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from ingest.colours import TERMINAL_COLOUR
from store.access.scope import Scope
from store.database.tables import runs
from store.terms import terms_of

_ESCAPE = "\x1b"
_COLOUR = re.compile(TERMINAL_COLOUR.encode())


@dataclass(frozen=True)
class Term:
    text: str
    """In lower case."""
    runs: Collection[int] = ()
    """The runs whose place it names. All of their lines match."""

    def may_be_in(self, run_id: sa.ColumnElement[int], chunk: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
        """Rules most chunks out in the database. Folding more than A to Z there is slow, and depends on its locale."""
        cased = next((letter for letter in self.text if not letter.isascii() and letter != letter.upper()), None)
        if cased:
            has_cue = _holds(chunk, cased) | _holds(chunk, cased.upper())
        else:
            has_cue = _holds(sa.func.lower(chunk.collate("C")), self.text) | _holds(chunk, _ESCAPE)
        is_named = run_id == sa.any_(sa.literal(list(self.runs), ARRAY(sa.BigInteger)))
        return is_named | has_cue if self.runs else has_cue

    def is_in(self, text: bytes) -> bool:
        shown = _COLOUR.sub(b"", text)
        if self.text.isascii():
            return self.text.encode() in (text if _ESCAPE in self.text else shown).lower()
        return self.text in shown.decode().lower()


def _holds(text: sa.ColumnElement[str], part: str) -> sa.ColumnElement[bool]:
    """Nearly twice as fast as LIKE."""
    return sa.func.strpos(text, part) > 0


def phrase(text: str | None) -> list[Term]:
    return [Term(text.lower())] if text else []


def search_box(connection: sa.Connection, scope: Scope, query: str | None) -> list[Term]:
    """Gives a term for each word or quoted phrase. A word may also name a place, as the pages print it."""
    return [Term(text, _runs_named(connection, scope, text)) for text in terms_of(query)]


def _runs_named(connection: sa.Connection, scope: Scope, name: str) -> frozenset[int]:
    """Takes `namespace/workload`, `namespace/pod` or a node's name."""
    if " " in name:
        return frozenset()
    among = sa.select(runs.c.id).where(scope.of(runs))
    namespace, slash, rest = name.partition("/")
    if slash:
        is_named = (runs.c.workload == rest) | (runs.c.pod == rest)
        return frozenset(connection.scalars(among.where(runs.c.namespace == namespace, is_named)))
    # A run's node is packed into its origin, as this key and value.
    packed = msgspec.msgpack.encode("node") + msgspec.msgpack.encode(name)
    return frozenset(connection.scalars(among.where(sa.func.pg_catalog.position(runs.c.origin, packed) > 0)))
