"""Reads a file however it was saved: gzipped, UTF-16 or UTF-32, with a byte order mark, with any line ending."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from ingest.cleaning import CUT_MARK, clean_lines
from ingest.compression import GZIP_ERRORS, GZIP_MAGIC, open_gzip
from ingest.errors import BadInput, TooLarge
from ingest.files.encoding import encoding_of
from ingest.limits import CHUNK_BYTES, MAX_LINE_BYTES

_BINARY_MAGIC = {
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"\xfd7zXZ": "compressed with xz; unpack it first",
    b"BZh91AY": "compressed with bzip2; unpack it first",
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x7fELF": "a program",
}
_HOLE = re.compile(rb"(?<![^\n])\0+")
_CONTROL_BYTES = bytes(set(range(1, 32)) - set(b"\t\n\r\x0c\x1b\x08\x07"))
_SNIFF_BYTES = 8192


class NotText(BadInput):
    """The file is binary."""


def read_blocks(file: IO[bytes]) -> Iterator[bytes]:
    return whole_lines(read_utf8(file))


def whole_lines(reads: Iterator[bytes]) -> Iterator[bytes]:
    """Gives clean blocks of whole lines, each ending with a newline."""
    return map(clean_lines, _whole_lines(reads))


def read_utf8(file: IO[bytes], limit: int | None = None, *, whole: bool = True) -> Iterator[bytes]:
    """Gives the text in pieces that may end anywhere. `limit` bounds what gzip may unpack to."""
    reads = _raw_reads(file, limit)
    first = next(reads, b"")
    encoding = encoding_of(first)
    reads = chain([first.removeprefix("\ufeff".encode(encoding))], reads)
    if encoding != "utf-8":
        reads = (text.encode() for text in codecs.iterdecode(reads, encoding, errors="replace"))
    else:
        _refuse_binary(first[:_SNIFF_BYTES])
    if whole and b"\r" in first and b"\n" not in first.rstrip(b"\n\0"):
        reads = (data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for data in reads)
    return reads


def _raw_reads(file: IO[bytes], limit: int | None) -> Iterator[bytes]:
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
    source = open_gzip(buffered) if buffered.peek(2).startswith(GZIP_MAGIC) else buffered
    total = 0
    try:
        while data := source.read(CHUNK_BYTES):
            total += len(data)
            if limit and total > limit:
                raise TooLarge(f"the log is larger than {limit // 2**20} MiB after decompression")
            yield data
    except GZIP_ERRORS as error:
        raise BadInput(f"the gzip data is damaged or cut short: {error}") from None
    finally:
        if buffered is not file and not file.closed:
            buffered.detach()  # Or it would close the caller's file.


def _refuse_binary(start: bytes) -> None:
    for magic, kind in _BINARY_MAGIC.items():
        if start.startswith(magic):
            raise NotText(f"this is not a text log: it is {kind}")
    if start[257:262] == b"ustar":
        raise NotText("this is not a text log: it is a tar archive; unpack it first")
    # A log that was truncated in place has one run of NULs: at its start, or after another writer's lines.
    text = _HOLE.sub(b"", start, count=1)
    odd = len(text) - len(text.translate(None, _CONTROL_BYTES + b"\0"))
    if odd > 4 + len(text) // 20:
        raise NotText("this is not a text log: it holds binary data")


def _whole_lines(reads: Iterator[bytes]) -> Iterator[bytes]:
    rest, skipping = b"", False
    for data in reads:
        if skipping:
            _, newline, data = data.partition(b"\n")
            skipping = not newline
        end = data.rfind(b"\n") + 1
        if end:
            yield rest + memoryview(data)[:end]
            rest = data[end:]
        else:
            rest += data
        if len(rest) > _LONGEST_UNBROKEN:
            yield rest[: MAX_LINE_BYTES - 64] + CUT_MARK + b"\n"
            rest, skipping = b"", True
    if rest:
        yield rest + b"\n"


_LONGEST_UNBROKEN = 2 * MAX_LINE_BYTES
