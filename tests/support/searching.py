"""Searches all that a database holds. It asks Postgres what tables there are, so a new one is searched too."""

import contextlib
import gzip
import zlib

import cramjam
import sqlalchemy as sa

_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"


def columns_holding(engine, text):
    """Gives each as `table.column`. Case does not matter, and blobs are unpacked."""
    wanted, found = text.lower().encode(), set()
    with engine.connect() as connection:
        for table in connection.scalars(sa.text(_TABLES)).all():
            for row in connection.execute(sa.text(f"SELECT * FROM {table}")).mappings():
                found |= {f"{table}.{name}" for name, value in row.items() if wanted in _as_bytes(value).lower()}
    return found


def _as_bytes(value):
    """msgpack keeps texts as they are, so only compression has to be undone."""
    if isinstance(value, dict):
        return _as_bytes([*value, *value.values()])
    if isinstance(value, list):
        return b"\0".join(map(_as_bytes, value))
    if not isinstance(value, bytes):
        return str(value).encode()
    for unpack in (zlib.decompress, gzip.decompress, cramjam.zstd.decompress):
        with contextlib.suppress(Exception):
            value += bytes(unpack(value))
    return value
