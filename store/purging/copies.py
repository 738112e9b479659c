"""Redacts what whydown has copied from lines: titles, evidence, history, alerts and all else.

It goes through every table and unpacks every value, so that a new table or field cannot be forgotten. What it must
know is only which texts to leave, as rows are found and read by them.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sa

from store.database import schema
from store.purging.secret import Secret

_WITHOUT_COPIES = {"chunks", "digests", "queue", "runs", "tokens", "sessions", "purges", "purge_traces"}
_NAMES = {
    *("cluster", "namespace", "workload", "pod", "pods", "container", "containers", "node", "nodes", "names"),
    *("run", "origin", "victims", "images", "actor", "receiver", "topic", "digest", "url"),
    *("id", "alert_id", "fingerprint", "cause", "corrected_cause", "routed_cause"),
}
# Under these, even a bare word or number is from a log or a person. Elsewhere it is one of whydown's own.
_FREE_TEXT = {
    *("text", "title", "message", "detail", "note", "facts", "collected", "symptoms"),
    *("model", "models", "before", "after", "advice", "setups"),
}
_OWN_VALUE = re.compile(r"[a-z_]+|\d+|\d+:[0-9a-f]+|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)")


def redact_copies(connection: sa.Connection, secret: Secret, *, write: bool) -> dict[str, list[tuple[Any, ...]]]:
    """Gives the keys of the rows that hold it, by table. To `write`, the caller holds every lock."""
    found = {}
    for table in schema.metadata.sorted_tables:
        if table.name not in _WITHOUT_COPIES and (changes := list(_changes(connection, table, secret))):
            found[table.name] = [key for key, _ in changes]
            for key, values in changes if write else ():
                is_own = (column == value for column, value in zip(table.primary_key, key, strict=True))
                connection.execute(table.update().where(*is_own).values(values))
    return found


def _changes(
    connection: sa.Connection, table: sa.Table, secret: Secret
) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    kinds = (sa.Text, sa.ARRAY, sa.JSON, sa.LargeBinary)
    columns = [each for each in table.c if isinstance(each.type, kinds) and not each.primary_key]
    if not (columns := [each for each in columns if each.name not in _NAMES]):
        return
    size = len(table.primary_key)
    with connection.execute(sa.select(*table.primary_key, *columns), execution_options={"yield_per": 200}) as rows:
        for row in rows:
            pairs = (
                (each.name, old, _redacted(old, secret, each.name))
                for each, old in zip(columns, row[size:], strict=True)
            )
            if values := {name: new for name, old, new in pairs if new != old}:
                yield tuple(row[:size]), values


def _redacted(value: Any, secret: Secret, field: object, is_free: bool = False) -> Any:
    if field in _NAMES and not is_free:
        return value
    is_free = is_free or field in _FREE_TEXT
    match value:
        case str() if is_free or not _OWN_VALUE.fullmatch(value):
            return secret.redact_copy(value)
        case list():
            return [_redacted(each, secret, None, is_free) for each in value]
        case dict():
            return {_redacted(key, secret, None): _redacted(each, secret, key, is_free) for key, each in value.items()}
        case bytes() if secret.may_be_in(value):
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
                unpacked = msgspec.msgpack.decode(value)
                if (redacted := _redacted(unpacked, secret, None, is_free)) != unpacked:
                    return msgspec.msgpack.encode(redacted)
    return value
