"""Refuses a body with too many records or values, which take far more memory decoded than as bytes."""

import contextlib
import re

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
