"""Reads the Fluent forward protocol: a stream of msgpack messages, each a tag and some entries."""

import hashlib
import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgpack
import msgspec

from ingest.bounds import check_msgpack
from ingest.chunk import Chunk, digest_of
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.fluent_records import as_text
from ingest.collectors.pieces import Piece
from ingest.compression import decompress
from ingest.errors import BadInput
from ingest.timestamps import SECOND

_HOST_NAME = "whydown"
_HEARTBEAT = b"\xc0"
_ARRAY_HEADER_BYTES = {**dict.fromkeys(range(0x90, 0xA0), 1), 0xDC: 3, 0xDD: 5}
_STRING_MARKS = {*range(0xA0, 0xC0), 0xC4, 0xC5, 0xC6, 0xD9, 0xDA, 0xDB}
_FIELDS = msgspec.msgpack.Decoder(list[msgspec.Raw])
_MALFORMED = (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError, msgpack.UnpackException)


class Framer:
    """Cuts a stream into messages without decoding them."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._start_afresh()

    def __len__(self) -> int:
        """The bytes that have not been taken yet."""
        return len(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data
        self._unpacker.feed(data)

    def take(self) -> list[bytes]:
        """Gives the whole messages. What is malformed raises BadInput, once those before it have been taken."""
        messages: list[bytes] = []
        while self._buffer:
            try:
                if self._buffer[0] not in _ARRAY_HEADER_BYTES and not self._buffer.startswith(_HEARTBEAT):
                    raise ValueError(f"it starts with {bytes(self._buffer[:8])!r}; is it HTTP, JSON or TLS?")
                self._unpacker.skip()
            except msgpack.OutOfData:
                return messages
            except _MALFORMED as error:
                if messages:
                    return messages
                raise _malformed(error) from None
            size = self._unpacker.tell() - self._taken
            self._taken += size
            if (message := bytes(self._buffer[:size])) != _HEARTBEAT:
                messages.append(message)
            del self._buffer[:size]
        self._start_afresh()
        return messages

    def _start_afresh(self) -> None:
        """Replaces the unpacker to free its buffer, which never shrinks. A connection may stay open for months."""
        self._unpacker = msgpack.Unpacker(read_size=2**10, max_buffer_size=0)
        self._taken: int = 0


@dataclass
class Batch:
    """Entries that are committed together."""

    tag: str
    entries: list[bytes]
    ack: bytes = b""
    """What to answer after the commit, if the sender asked."""
    compression: str = ""
    one_by_one: bool = False
    """The entries came singly, in the protocol's Message mode."""
    is_logs: bool = True

    @property
    def size(self) -> int:
        return sum(map(len, self.entries))

    def chunks(self, cluster: str, received: int) -> list[Chunk]:
        body = decompress(b"".join(self.entries), self.compression)
        chunks = read_batch(body, tag=self.tag, cluster=cluster, received=received)
        # With stamps in whole seconds a repeated line looks like a resend, so the batch's id joins the digest.
        if identity := self.ack or (b"%d" % received if self.one_by_one else b""):
            for chunk in chunks:
                if chunk.order[0] and not isinstance(chunk, Piece) and not any(at % SECOND for at in chunk.stamps):
                    chunk.digest = digest_of(chunk.run, chunk.digest, identity)
        return chunks


def read_messages(messages: Iterable[bytes]) -> Iterable[Batch]:
    """Single records that want no ack, as Docker's log driver sends them, are gathered into one batch."""
    gathered: Batch | None = None
    try:
        for batch in map(_read_message, messages):
            gathers = batch.one_by_one and not batch.ack
            if gathered and gathers and gathered.tag == batch.tag:
                gathered.entries += batch.entries
                continue
            if gathered:
                yield gathered
            gathered = batch if gathers else None
            if not gathers:
                yield batch
    except BadInput:
        yield from filter(None, [gathered])
        raise
    yield from filter(None, [gathered])


def helo(nonce: bytes) -> bytes:
    return msgspec.msgpack.encode(["HELO", {"nonce": nonce, "auth": "", "keepalive": True}])


def pong(ping: bytes, nonce: bytes, shared_key: str) -> tuple[bytes, str]:
    """Gives the answer to a PING, and why it is refused, if it is."""

    def proof(salt: bytes, host: bytes) -> str:
        return hashlib.sha512(salt + host + nonce + shared_key.encode()).hexdigest()

    try:
        fields = [_unpack(field) for field in _FIELDS.decode(ping)[:4]]
    except _MALFORMED:
        fields = []
    match fields:
        case [b"PING", bytes(host), bytes(salt), bytes(digest)]:
            if hmac.compare_digest(digest, proof(salt, host).encode()):
                return msgspec.msgpack.encode(["PONG", True, "", _HOST_NAME, proof(salt, _HOST_NAME.encode())]), ""
            refusal = "the shared key is wrong"
        case _:
            refusal = "this port needs a shared key"
    return msgspec.msgpack.encode(["PONG", False, refusal, _HOST_NAME, ""]), refusal


def _read_message(message: bytes) -> Batch:
    check_msgpack(message)
    try:
        packed_tag, payload, *rest = _FIELDS.decode(message)
        if not isinstance(tag := _unpack(packed_tag), bytes):
            raise ValueError("its tag is not a string")
        if tag == b"PING" and len(rest) == 4:
            raise ValueError("the sender has a shared key, and this port has none")
        batch, body = Batch(as_text(tag), []), bytes(payload)
        if body[0] in _STRING_MARKS:
            batch.entries.append(_unpack(payload))
        elif body[0] in _ARRAY_HEADER_BYTES and not _is_time_with_metadata(body):
            batch.entries.append(body[_ARRAY_HEADER_BYTES[body[0]] :])
        elif rest:
            batch.entries.append(b"\x92" + body + bytes(rest.pop(0)))
            batch.one_by_one = True
        else:
            raise ValueError("it has a time but no record")
        options = _unpack(rest[0]) if rest else None
    except _MALFORMED as error:
        raise _malformed(error) from None
    if isinstance(options, dict):
        if (chunk_id := options.get(b"chunk")) and not isinstance(chunk_id, list | dict):
            batch.ack = msgpack.packb({"ack": chunk_id}, use_bin_type=False)
        if body[0] in _STRING_MARKS and options.get(b"compressed") not in (None, b"text"):
            name = options[b"compressed"]
            batch.compression = as_text(name) if isinstance(name, bytes) else type(name).__name__
        batch.is_logs = not options.get(b"fluent_signal")
    return batch


def _is_time_with_metadata(array: bytes) -> bool:
    return array.startswith((b"\x92\xd7\x00", b"\x92\xce"))


def _unpack(packed: msgspec.Raw) -> Any:
    """Leaves strings as bytes: entries and salts come as strings, and are not UTF-8."""
    return msgpack.unpackb(packed, raw=True, strict_map_key=False)


def _malformed(error: Exception) -> BadInput:
    return BadInput(f"this is not a Fluent forward message: {str(error) or type(error).__name__}")
