"""Undoes a body's Content-Encoding in bounded memory."""

import cramjam
from isal import isal_zlib

from ingest.errors import BadInput, TooLarge
from ingest.limits import MAX_BODY_BYTES

GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW_BITS = 31
_FRAMED_SNAPPY_MAGIC = b"\xff\x06\x00\x00sNaPpY"


def decompress(body: bytes, encoding: str) -> bytes:
    encoding = encoding.strip().lower()
    plain: bytes
    try:
        match encoding:
            case _ if not body:
                plain = body
            case "" | "identity":
                plain = body
            case "gzip" | "x-gzip":
                plain = _gunzip(body)
            case "zstd":
                plain = _into_bounded_buffer(cramjam.zstd, body, 32 * len(body))
            case "snappy" if body.startswith(_FRAMED_SNAPPY_MAGIC):
                plain = _into_bounded_buffer(cramjam.snappy, body, 16 * len(body))
            case "snappy":
                _check_size(cramjam.snappy.decompress_raw_len(body))
                plain = bytes(cramjam.snappy.decompress_raw(body))
            case _:
                raise BadInput(f"Content-Encoding {encoding!r} is not supported; use gzip, zstd or snappy")
    except (OSError, isal_zlib.error, cramjam.DecompressionError) as error:  # type: ignore[misc]
        raise BadInput(f"the body is not valid {encoding}: {error}") from None
    _check_size(len(plain))
    return plain


def _gunzip(body: bytes) -> bytes:
    """ISA-L is twice as quick, but reads one member. That is what most senders make."""
    member = isal_zlib.decompressobj(_GZIP_WINDOW_BITS)
    plain = member.decompress(body, MAX_BODY_BYTES + 1)
    _check_size(len(plain))
    if member.eof and not member.unused_data:
        return plain
    del plain
    return _into_bounded_buffer(cramjam.gzip, body, 16 * len(body))


def _into_bounded_buffer(codec: object, body: bytes, likely_size: int) -> bytes:
    size = min(max(likely_size, 4096), 1100 * len(body) + 1, MAX_BODY_BYTES)
    while True:
        buffer = bytearray(size)
        try:
            written = codec.decompress_into(body, buffer)  # type: ignore[attr-defined]
        except cramjam.DecompressionError as error:
            if "whole buffer" not in str(error):
                raise
            _check_size(size + 1)
            size = min(size * 4, MAX_BODY_BYTES)
        else:
            return bytes(memoryview(buffer)[:written])


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise TooLarge(f"the body is larger than {MAX_BODY_BYTES // 2**20} MiB after decompression")
