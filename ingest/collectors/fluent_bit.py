"""Reads Fluent Bit's records, in JSON or msgpack, as its http and forward outputs send them."""

import json
import re
import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import msgpack
import msgspec

from ingest import bounds, timestamps
from ingest.chunk import Chunk, Origin, Run
from ingest.collectors.fluent_records import as_text, identify, read_records
from ingest.collectors.stamped import Records
from ingest.compression import GZIP_MAGIC
from ingest.errors import BadInput, TooLarge
from ingest.limits import MAX_NAME_CHARS, MAX_RECORDS

# Fluent Bit marks the start and end of a group of records with entries that have these timestamps. Skip them.
_GROUP_MARKS = (b"\xff\xff\xff\xff", b"\xff\xff\xff\xfe")
_LONGEST_REMEMBERED = 4096
_NOT_SPACE = re.compile(r"\S")


class _Record(msgspec.Struct, gc=False):
    """An ordinary record. Its metadata stays undecoded, since a batch repeats it on every line."""

    log: str
    date: float = 0.0
    stream: str = ""
    offset: int = 0
    file: msgspec.Raw = msgspec.Raw()
    kubernetes: msgspec.Raw = msgspec.Raw()
    container_id: msgspec.Raw = msgspec.Raw()


_JSON_ARRAY = msgspec.json.Decoder(list[_Record])
_JSON_LINES = msgspec.json.Decoder(_Record)
_ENTRIES = msgspec.msgpack.Decoder(list[tuple[msgspec.Raw, _Record]])
# An entry's header is `[time, {}]`, with a short or a long empty map, or a bare time.
# This maps its length to its first bytes and the struct format that reads its time.
_HEADER_LAYOUTS = {
    12: (b"\x92\xd7\x00", ">3xIIx"),
    16: (b"\x92\xd7\x00", ">3xII5x"),
    10: (b"\xd7\x00", ">2xII"),
}


def read_batch(body: bytes, *, tag: str, cluster: str, received: int) -> list[Chunk]:
    """Reads a decompressed body. Its first byte tells the format, as Content-Type is often wrong."""
    first = body[:64].lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if not first and not body.strip():
        return []
    if body.startswith(GZIP_MAGIC):
        raise BadInput("the body is packed with gzip, but was not declared as such in Content-Encoding")
    bounds.check_lines(body)
    if b"\x80" <= first <= b"\x9f" or first in (b"\xdc", b"\xdd", b"\xde", b"\xdf"):
        quick, careful = _quick_msgpack, _careful_msgpack
    else:
        bounds.check_json(body)
        quick, careful = _quick_json, _careful_json
    try:
        if (chunks := quick(body, tag, cluster, received)) is not None:
            return chunks
    except TooLarge:
        raise
    except (ValueError, RecursionError, OverflowError, msgpack.UnpackException):
        pass  # One unusual record sends the whole batch to the slower, lenient decoder.
    try:
        return read_records(careful(body), tag=tag, cluster=cluster, received=received)
    except RecursionError:
        raise BadInput("the body is nested too deeply") from None


def _new_unpacker(limit: int) -> Any:
    """Gives an unpacker that accepts invalid UTF-8, and map keys of any type."""
    return msgpack.Unpacker(
        unicode_errors="replace", strict_map_key=False, object_pairs_hook=_first_of_each_key, max_buffer_size=limit
    )


def _quick_json(body: bytes, tag: str, cluster: str, received: int) -> list[Chunk] | None:
    records = _JSON_ARRAY.decode(body) if body.startswith(b"[") else _JSON_LINES.decode_lines(body)
    bounds.check_count(len(records), MAX_RECORDS, "records")
    stamps = [round(record.date * 1e6) for record in records]
    if not any(stamp % timestamps.SECOND for stamp in stamps[:8]):
        return None  # The dates are whole seconds, so let the slower decoder look at the `time` field.
    return _quick_chunks(records, stamps, msgspec.json.decode, tag, cluster, received)


def _quick_msgpack(body: bytes, tag: str, cluster: str, received: int) -> list[Chunk] | None:
    entries = _ENTRIES.decode(b"\xdd" + _count_entries(body).to_bytes(4) + body)
    headers = b"".join([header for header, _ in entries])
    start, layout = _HEADER_LAYOUTS.get(len(entries[0][0]) if entries else 0, (b"", ""))
    size = struct.calcsize(layout)
    if not layout or len(headers) != size * len(entries):
        return None
    if any(headers[at::size].count(byte) != len(entries) for at, byte in enumerate(start)):
        return None
    stamps = [second * 1_000_000 + (nano + 500) // 1000 for second, nano in struct.iter_unpack(layout, headers)]
    if not any(stamp % timestamps.SECOND for stamp in stamps[:8]):
        return None
    return _quick_chunks([record for _, record in entries], stamps, _unpack, tag, cluster, received)


def _quick_chunks(
    records: list[_Record], stamps: list[int], decode: Callable[[bytes], Any], tag: str, cluster: str, received: int
) -> list[Chunk] | None:
    first = records[0]
    if first.container_id or not (timestamps.plausible(min(stamps)) and timestamps.plausible(max(stamps))):
        return None
    metadata, file = first.kubernetes, first.file
    if not all([record.kubernetes == metadata and record.file == file for record in records]):  # noqa: C419 - faster
        return None
    identify_raw = _identify_again if len(metadata) + len(file) + len(tag) < _LONGEST_REMEMBERED else _identify_raw
    identity = identify_raw(decode, bytes(metadata), bytes(file), tag, cluster)
    found = Records()
    found.texts, found.stamps = [record.log for record in records], stamps
    found.streams, found.offsets = [record.stream for record in records], [record.offset for record in records]
    return list(found.chunks(*identity, received))


def _identify_raw(
    decode: Callable[[bytes], Any], metadata: bytes, file: bytes, tag: str, cluster: str
) -> tuple[Run, Origin]:
    return identify({key: decode(raw) for key, raw in (("kubernetes", metadata), ("file", file)) if raw}, tag, cluster)


# A pod sends the same metadata with every batch.
_identify_again = lru_cache(maxsize=4096)(_identify_raw)


def _count_entries(body: bytes) -> int:
    unpacker = msgpack.Unpacker(max_buffer_size=len(body))
    unpacker.feed(body)
    skip = unpacker.skip
    for count in range(MAX_RECORDS + 1):
        try:
            skip()
        except msgpack.OutOfData:
            return count
    raise bounds.too_many(MAX_RECORDS, "records")


def _unpack(packed: bytes) -> Any:
    bounds.check_msgpack(packed)
    unpacker = _new_unpacker(len(packed))
    unpacker.feed(packed)
    return unpacker.unpack()


def _careful_json(body: bytes) -> Iterator[tuple[int, Any]]:
    text = body.decode("utf-8-sig", errors="replace")
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_first_of_each_key, parse_int=_whole_number)
    position = 0
    while start := _NOT_SPACE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except ValueError as error:
            raise BadInput(f"the body is neither JSON nor msgpack: {error}") from None
        yield from ((0, record) for record in (value if isinstance(value, list) else [value]))


def _whole_number(digits: str) -> int | str:
    """Python refuses to read thousands of digits, which would fail the batch."""
    return int(digits) if len(digits) < 100 else digits


def _careful_msgpack(body: bytes) -> Iterator[tuple[int, Any]]:
    bounds.check_msgpack(body)
    unpacker = _new_unpacker(len(body))
    unpacker.feed(body)
    while unpacker.tell() < len(body):
        try:
            entry = unpacker.unpack()
        except (ValueError, OverflowError, msgpack.UnpackException) as error:
            raise BadInput(f"the body is not valid msgpack: {str(error) or type(error).__name__}") from None
        if not isinstance(entry, list) or len(entry) != 2:
            yield 0, entry
            continue
        header, record = entry
        time = header[0] if isinstance(header, list) and header else header
        if not isinstance(time, msgpack.ExtType) or len(time.data) != 8:
            yield timestamps.from_value(time, 0), record
        elif not time.data.startswith(_GROUP_MARKS):
            seconds, nanoseconds = struct.unpack(">II", time.data)
            yield timestamps.plausible(seconds * timestamps.SECOND + (nanoseconds + 500) // 1000), record


def _first_of_each_key(pairs: Any) -> dict[str, Any]:
    """Keeps the first of duplicate keys: it is the collector's, as Merge_Log appends the application's after it."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        # A key may itself be a map. It is cut short, as each level of nesting doubles its escapes.
        name = key if isinstance(key, str) else as_text(key)[:MAX_NAME_CHARS]
        if name == "kubernetes" and isinstance(value, dict):
            merged[name] = value  # The Kubernetes filter appends this key, so here the last one wins.
        else:
            merged.setdefault(name, value)
    return merged
