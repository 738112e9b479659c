"""Decompresses bodies and files in bounded memory."""

import io
import mmap
import os
import sys
from typing import IO

import cramjam
from isal import igzip, isal_zlib

from ingest.errors import BadInput, TooLarge
from ingest.limits import CHUNK_BYTES, MAX_BODY_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

RAW_DEFLATE = "raw deflate"
GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS: tuple[type[Exception], ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)  # type: ignore[assignment]
_FRAMED_SNAPPY_MAGIC = b"\xff\x06\x00\x00sNaPpY"
_CANARY = os.urandom(16)


def open_gzip(file: IO[bytes]) -> io.BufferedIOBase:
    """Reads any number of members, twice as fast as the standard library. Reading raises one of GZIP_ERRORS."""
    return igzip.IGzipFile(fileobj=file, mode="rb")  # type: ignore[no-untyped-call]


def decompress(body: bytes, encoding: str, limit: int = MAX_BODY_BYTES) -> bytes:
    """Undoes a Content-Encoding. Raises BadInput, which is TooLarge for a body that unpacks past the limit."""
    encoding = encoding.strip().lower()
    try:
        match encoding if body else "":
            case "" | "identity":
                _check_size(len(body), limit)
                return body
            case "gzip" | "x-gzip":
                return _read_up_to_limit(open_gzip(io.BytesIO(body)), limit)
            case "deflate" | "zlib":
                return _inflate(body, isal_zlib.MAX_WBITS, limit)
            case "raw deflate":
                return _inflate(body, -isal_zlib.MAX_WBITS, limit)
            case "zstd":
                return _read_up_to_limit(zstd.ZstdFile(io.BytesIO(body)), limit)
            case "snappy" if body.startswith(_FRAMED_SNAPPY_MAGIC):
                return _unpack_framed_snappy(body, limit)
            case "snappy":
                _check_size(cramjam.snappy.decompress_raw_len(body), limit)
                return bytes(cramjam.snappy.decompress_raw(body))
            case _:
                raise BadInput(f"Content-Encoding {encoding!r} is not supported; use gzip, deflate, zstd or snappy")
    except (OSError, *GZIP_ERRORS, zstd.ZstdError, cramjam.DecompressionError) as error:  # type: ignore[misc]
        raise BadInput(f"the body is not valid {encoding}: {error}") from None


def _read_up_to_limit(file: io.BufferedIOBase, limit: int) -> bytes:
    plain = io.BytesIO()
    while data := file.read(CHUNK_BYTES):
        _check_size(plain.tell() + len(data), limit)
        plain.write(data)
    return plain.getvalue()


def _inflate(body: bytes, window_bits: int, limit: int) -> bytes:
    inflater = isal_zlib.decompressobj(window_bits)
    plain = inflater.decompress(body, limit + 1)
    _check_size(len(plain), limit)
    if not inflater.eof or inflater.unused_data:
        raise EOFError("it does not end where its stream does")
    return plain


def _unpack_framed_snappy(body: bytes, limit: int) -> bytes:
    """cramjam cannot stream, so it gets a buffer of the limit's size. Only the pages that it writes take memory."""
    with mmap.mmap(-1, limit + len(_CANARY), mmap.MAP_PRIVATE) as buffer:
        buffer[limit:] = _CANARY
        try:
            size = cramjam.snappy.decompress_into(body, buffer)
        except cramjam.DecompressionError:
            # cramjam raises the same error for damaged data and for a full buffer, which overwrites the canary.
            if buffer[limit:] == _CANARY:
                raise
            size = len(buffer)
        _check_size(size, limit)
        return buffer[:size]


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"the body is larger than {limit // 2**20} MiB after decompression")
