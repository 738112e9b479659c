"""Refuses a body with too many records or values, which take far more memory decoded than as bytes."""

import contextlib
import re
from typing import Any

import msgpack

from ingest.errors import TooLarge
from ingest.limits import MAX_LINES, MAX_RECORDS, MAX_RUNS, MAX_VALUES

_JSON_VALUES = re.compile(rb'(?:(?:"(?:[^"\\]++|\\.)*+"|[^",:\[{]++)*+[,:\[{]){%d}+' % MAX_VALUES, re.DOTALL)
_MAPS = {*range(0x80, 0x90), 0xDE, 0xDF}
_ARRAYS = {*range(0x90, 0xA0), 0xDC, 0xDD}


def too_many(most: int, things: str) -> TooLarge:
    return TooLarge(f"the body holds more than {most:,} {things}; send it in smaller parts")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise too_many(most, things)


def check_batch(records: int, runs: int) -> None:
    check_count(records, MAX_RECORDS, "records")
    check_count(runs, MAX_RUNS, "runs or Kubernetes statements")


def check_lines(body: bytes) -> None:
    """Counts newlines, plain or escaped, as the limit on records does not bound the lines inside them."""
    if len(body) > MAX_VALUES:
        check_count(sum(map(body.count, (b"\n", b"\\n", b"\\u000a", b"\\u000A"))), MAX_LINES, "lines")


def check_json(body: bytes) -> None:
    if len(body) > MAX_VALUES and _JSON_VALUES.match(body):
        raise too_many(MAX_VALUES, "keys and values")


def check_msgpack(body: bytes) -> None:
    """Counts values without decoding them. Malformed input passes, so that the decoder reports it."""
    if len(body) <= MAX_VALUES:
        return
    unpacker = msgpack.Unpacker(max_buffer_size=len(body))
    unpacker.feed(body)
    count = steps = 0
    with contextlib.suppress(IndexError, ValueError, msgpack.UnpackException):
        while count <= MAX_VALUES and steps <= MAX_VALUES:
            steps += 1
            if (mark := body[unpacker.tell()]) in _MAPS:
                count += 2 * unpacker.read_map_header()
            elif mark in _ARRAYS:
                count += unpacker.read_array_header()
            else:
                unpacker.skip()
    check_count(max(count, steps), MAX_VALUES, "keys and values")


def check_protobuf(body: bytes, message: Any) -> None:
    """Takes the descriptor of the body's message."""
    if len(body) > MAX_VALUES:
        check_count(2 * _count_fields(body, message, MAX_VALUES // 2), MAX_VALUES, "keys and values")


def _count_fields(body: bytes, message: Any, most: int) -> int:
    """Counts fields at every depth, and stops once past `most`. Malformed input is left for the decoder to report."""
    inside: list[tuple[Any, int]] = [(message.fields_by_number, len(body) + 1)]
    at = count = 0
    with contextlib.suppress(IndexError):
        while count <= most:
            while at >= inside[-1][1]:
                inside.pop()
            tag, at = _varint(body, at)
            count += 1
            if tag & 7 == 0:
                at = _varint(body, at)[1]
            elif tag & 7 == 2:
                size, at = _varint(body, at)
                field = inside[-1][0].get(tag >> 3 & 0x1FFFFFFF)
                if field and field.message_type:
                    inside.append((field.message_type.fields_by_number, at + size))
                else:
                    at += size
            else:
                at += {1: 8, 5: 4}.get(tag & 7, 0)
    return count


def _varint(body: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while body[at] > 127 and shift < 63:
        value, shift, at = value | (body[at] & 127) << shift, shift + 7, at + 1
    return value | body[at] << shift, at + 1
