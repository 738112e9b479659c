"""Mutations that keep a format's structure, so that they get past its parser."""

import json
from collections.abc import Callable
from functools import cache
from random import Random

import msgpack

from tests.fuzz.seeds import examples
from tests.fuzz.targets import decoder_of

Scramble = Callable[[bytes], bytes]
"""The fuzzer's own mutation of bytes."""
_ODD = [
    *(None, True, "", [], {}, [[]], [{}], {"": {}}, "\0", "\ud800", "\n", "a\n\nb\r\n", "²", "9" * 5000, "😀" * 300),
    *(0, -1, 2**31, 2**63, -(2**63), 2**64 - 1, 1e308, float("inf"), float("nan"), 1_798_000_000, 10**400),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1990-01-01T00:00:00Z", "Node", "Pod", "DELETED"),
]
_KEYS = (
    *("log", "message", "time", "date", "file", "offset", "stream", "kubernetes", "object", "items", "kind", "reason"),
    *("regarding", "involvedObject", "container_id", "deletionTimestamp", "deletionGracePeriodSeconds", "waiting"),
    *("kvlistValue", "arrayValue", "intValue", "bytesValue", "values", "severityNumber", "chunk", "compressed"),
    *("source_type", "timestamp", "docker", "logtag", "partial_id", "partial_ordinal", "pod", "instance", "filename"),
)


def mutate_body(data: bytes, random: Random, scramble: Scramble) -> bytes:
    decoder, body = decoder_of(data), data[1:]
    try:
        if random.random() < 0.25:
            return scramble(data)
        if decoder.endswith("-protobuf"):
            return data[:1] + _protobuf(body, random, scramble)
        if decoder in ("msgpack", "forward"):
            unpacker = msgpack.Unpacker(strict_map_key=False, unicode_errors="surrogateescape")
            unpacker.feed(body)
            values = _tree(list(unpacker), random, scramble)
            return data[:1] + b"".join(msgpack.packb(value, unicode_errors="surrogatepass") for value in values)
        return data[:1] + _json(body, random, scramble)
    except (ValueError, TypeError, IndexError, OverflowError, RecursionError, msgpack.UnpackException):
        return scramble(data)


def mutate_archive(data: bytes, random: Random, scramble: Scramble) -> bytes:
    """Changes a few bytes in place. In a tar header it then corrects the checksum."""
    if data[257:262] != b"ustar" or random.random() < 0.2:
        return scramble(data)
    start = random.choice([at for at in range(0, len(data), 512) if any(data[at : at + 512])])
    block, at = bytearray(data[start : start + 512].ljust(512, b"\0")), random.choice((0, 124, 136, 156, 345, 386))
    block[at : at + 12] = scramble(bytes(block[at : at + 12]))[:12].ljust(12, b"\0")
    if block[257:262] == b"ustar":
        block[148:156] = b"%06o\0 " % (sum(block) - sum(block[148:156]) + 256)
    return data[:start] + block + data[start + 512 :]


def mutate_log(data: bytes, random: Random, scramble: Scramble) -> bytes:
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    line, other = lines[at], random.choice(_example_lines())
    cut = random.randint(0, len(line))
    match random.randrange(12):
        case 0:
            lines.insert(at, other)
        case 1:
            lines[at] = other[: random.randrange(80)] + line[cut * random.randrange(2) :]
        case 2:
            lines[at] = json.dumps({random.choice(_KEYS[:2]): line.decode(errors="replace"), "level": "error"}).encode()
        case 3:
            lines[at] = line[:cut] + json.dumps(random.choice(_ODD)).strip('"').encode() + line[cut:]
        case 4 if random.random() < 0.1:
            end = cut + random.choice((1, 1, 2, 3, 8, 30))
            lines[at] = b"%s<<<%s>>>%s" % (line[:cut], line[cut:end], line[end:])
        case 5 | 6 if line.startswith((b"{", b"[")):
            try:
                lines[at] = _json(line, random, scramble)
            except (ValueError, RecursionError):
                lines[at] = scramble(line)
        case 7:
            lines.reverse()
        case _:
            return scramble(data)
    return b"\n".join(lines)


@cache
def _example_lines() -> list[bytes]:
    return b"\n".join(examples()).splitlines()


def _json(text: bytes, random: Random, scramble: Scramble) -> bytes:
    return json.dumps(_tree(json.loads(text), random, scramble)).encode()


def _tree(value, random: Random, scramble: Scramble):
    """Changes one place in a decoded document."""
    if isinstance(value, dict | list) and value and random.random() < 0.93:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        if (chance := random.random()) < 0.05:
            del value[key]
        elif chance < 0.15 and isinstance(value, dict):
            value[random.choice(_KEYS)] = random.choice([value[key], random.choice(_ODD)])
        else:
            value[key] = _tree(value[key], random, scramble)
        return value
    if isinstance(value, str) and random.random() < 0.5:
        return scramble(value.encode(errors="replace")).decode(errors="surrogateescape")
    return random.choice(_ODD) if random.random() < 0.8 else random.choice([[value], {random.choice(_KEYS): value}])


def _protobuf(message: bytes, random: Random, scramble: Scramble) -> bytes:
    """Changes one nested field, and corrects the lengths around it."""
    fields, at = [], 0
    try:
        while at < len(message):
            tag, start = _read_varint(message, at)
            number, end = _read_varint(message, start) if tag & 7 in (0, 2) else (0, start + (8 if tag & 7 == 1 else 4))
            at = end + number * (tag & 7 == 2)
            if tag & 7 == 2 and at <= len(message):
                fields.append((start, end, at))
    except IndexError:
        fields = []
    if not fields or random.random() < 0.1:
        return scramble(message)
    start, end, at = random.choice(fields)
    inner = _protobuf(message[end:at], random, scramble)
    size, length = len(inner), b""
    while size > 127:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return message[:start] + length + bytes([size]) + inner + message[at:]


def _read_varint(data: bytes, start: int) -> tuple[int, int]:
    end = start
    while data[end] > 127:
        end += 1
    return sum((byte & 127) << 7 * n for n, byte in enumerate(data[start : end + 1])), end + 1
