"""Holds the pieces of a line until all have come, when they come in several requests or to several replicas.

A piece cannot be masked by itself, so it is encrypted. The key is Docker's random id of the line, which comes with
every piece and is never stored: whoever has only the database cannot read one.
"""

import hashlib
from collections.abc import Collection, Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import aggregate_order_by, insert

from ingest.chunk import Chunk, workload_of
from ingest.cleaning import encode
from ingest.collectors.pieces import Piece, whole_line
from store.database.connection import confirmed_transaction
from store.database.tables import digests, metadata

held_pieces = sa.Table(
    "held_pieces",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column("ordinal", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("is_last", sa.Boolean, nullable=False),
    sa.Column("encrypted", sa.LargeBinary, nullable=False),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("cluster", "namespace", "workload")),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
)
IS_STORED_WHOLE = sa.exists().where(digests.c.digest == held_pieces.c.digest)


def hold(engine: sa.Engine, pieces: Sequence[Piece]) -> dict[bytes, Chunk]:
    """Commits the pieces, and gives by digest the lines that are now whole. Store those, and then `release` them."""
    lines = {piece.digest: piece for piece in pieces}
    rows = [
        {
            **dict(zip(("cluster", "namespace", "workload"), workload_of(piece.run, piece.origin), strict=True)),
            "digest": piece.digest,
            "ordinal": piece.ordinal,
            "is_last": piece.is_last,
            "encrypted": _cipher(piece.text, piece.line_id, piece.ordinal),
        }
        for piece in sorted(pieces, key=lambda piece: (piece.digest, piece.ordinal))
    ]
    with confirmed_transaction(engine) as connection:
        connection.execute(insert(held_pieces).on_conflict_do_nothing(), rows)
    column = held_pieces.c
    last = sa.func.max(column.ordinal)
    complete = (
        sa.select(column.digest, sa.func.array_agg(aggregate_order_by(column.encrypted, column.ordinal)))
        .where(column.digest.in_(lines))
        .group_by(column.digest)
        .having(sa.func.count() == last, last == sa.func.max(column.ordinal).filter(column.is_last))
    )
    # Only after the commit: of two requests that bring a line's halves at once, one is then sure to see both.
    with engine.connect() as connection:
        found = connection.execute(complete).all()
    return {
        digest: whole_line(lines[digest], (_cipher(text, lines[digest].line_id, n) for n, text in enumerate(texts, 1)))
        for digest, texts in found
    }


def release(engine: sa.Engine, lines: Collection[bytes]) -> None:
    """Of the lines with these digests, forgets the pieces of those that are stored."""
    with engine.begin() as connection:
        connection.execute(held_pieces.delete().where(held_pieces.c.digest.in_(lines), IS_STORED_WHOLE))


def _cipher(text: bytes, line_id: str, ordinal: int) -> bytes:
    """Encrypts and decrypts alike, with SHAKE-256 as the key stream. Only one text is ever stored under a key."""
    stream = hashlib.shake_256(b"whydown piece %d %b" % (ordinal, encode(line_id))).digest(len(text))
    return (int.from_bytes(text) ^ int.from_bytes(stream)).to_bytes(len(text))
