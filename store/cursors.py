"""Opaque cursors: a few integers, and the name of the order that they are a place in."""

import base64
import contextlib
from collections.abc import Sequence

import msgspec

from ingest.errors import BadInput


def encode_cursor(kind: str, place: Sequence[int]) -> str:
    return base64.urlsafe_b64encode(msgspec.msgpack.encode([kind, list(place)])).decode().rstrip("=")


def decode_cursor(kind: str, cursor: str, *sizes: int) -> tuple[int, ...]:
    found, place = _decode(cursor)
    if found == kind and len(place) in sizes and all(abs(number) < 2**63 for number in place):
        return tuple(place)
    raise BadInput("the cursor was not given out by this route with this order")


def kind_of(cursor: str) -> str:
    return _decode(cursor)[0]


def _decode(cursor: str) -> tuple[str, list[int]]:
    with contextlib.suppress(ValueError):
        return msgspec.msgpack.decode(base64.urlsafe_b64decode(cursor + "=="), type=tuple[str, list[int]])
    return "", []


def number_of(identifier: str) -> int:
    """Reads an id from a caller. What is no id gives a number that no row has."""
    return int(identifier) if identifier.isascii() and identifier.isdecimal() and len(identifier) < 19 else 0
