"""Gives the files of a support bundle one after another, as streams. Nothing is written to disk."""

import contextlib
import io
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any, NamedTuple

from ingest import timestamps
from ingest.cleaning import encode
from ingest.compression import GZIP_ERRORS, GZIP_MAGIC, open_gzip
from ingest.errors import BadInput, TooLarge
from ingest.files.unread import Unread
from ingest.limits import CHUNK_BYTES, MAX_BODY_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MOST_FILES = 20_000
MOST_BYTES = 16 * 2**30
_MOST_LAYERS = 5
_MOST_PATH_CHARS = 1024
_TAR_HEADER_BYTES = 2**16
_ZIP_INDEX_BYTES = 2**23
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_HEAD_BYTES = 512
# The standard library's readers let many of their own errors out when an archive is damaged.
_DAMAGE: tuple[type[Exception], ...] = (
    *(*GZIP_ERRORS, zstd.ZstdError, zlib.error, tarfile.TarError, zipfile.BadZipFile),
    *(struct.error, ValueError, OverflowError, IndexError, RuntimeError),
)


class File(NamedTuple):
    name: str
    """Its path in the bundle, or nothing for a file that is no bundle."""
    stream: IO[bytes]
    written: int


class _Reader(io.RawIOBase):
    """Reads a stream whose head has been looked at, and stops once `allowance` bytes have been read."""

    def __init__(self, stream: Any, bundle: "_Bundle | None") -> None:
        self._stream, self._bundle = stream, bundle
        self.allowance: int | None = None
        with _as_bad_input():
            self.head: bytes = stream.read(_HEAD_BYTES)
        self._ahead = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _as_bad_input():
            data = self._ahead[: len(buffer)] or self._stream.read(len(buffer))
        self._ahead = self._ahead[len(data) :]
        if self._bundle:
            self._bundle.count_bytes(len(data))
        if self.allowance is not None:
            self.allowance -= len(data)
            if self.allowance < 0:
                raise BadInput("the archive is damaged: a file's header has no end")
        buffer[: len(data)] = data
        return len(data)


class _ZipSource:
    """zipfile reads an archive's whole index at once, and takes ten times its size to hold it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _ZIP_INDEX_BYTES:
            raise TooLarge(f"the zip archive's index is over {_ZIP_INDEX_BYTES // 2**20} MiB; unpack a part of it")
        return self._file.read(size)


class _TarHeader(tarfile.TarInfo):
    """tarfile takes a header that is damaged or missing for the archive's end."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(tar)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from None


def files_in(file: IO[bytes], written: int, limit: int | None = None) -> Iterator[File | Unread]:
    """Each stream must be read before the next is asked for. Raises TooLarge past `limit` unpacked bytes."""
    return _Bundle(limit or MOST_BYTES).open(File("", file, written), 0)


def is_hidden(name: str) -> bool:
    return any(part not in (".", "..") and part.startswith((".", "__MACOSX")) for part in name.split("/"))


class _Bundle:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = self._files = 0

    def count_bytes(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self._most_bytes:
            raise TooLarge(f"it is larger than {self._most_bytes // 2**20:,} MiB after decompression")

    def open(self, file: File, layers: int) -> Iterator[File | Unread]:
        if layers > _MOST_LAYERS:
            raise BadInput("it is packed too many times over")
        # A tar is counted by its files, and a log that is no part of a bundle may be of any length.
        reader = _Reader(file.stream, self if file.name else None)
        if reader.head.startswith(GZIP_MAGIC):
            yield from self.open(file._replace(stream=open_gzip(io.BufferedReader(reader))), layers + 1)  # type: ignore[arg-type]
        elif reader.head.startswith(_ZSTD_MAGIC):
            yield from self.open(file._replace(stream=zstd.ZstdFile(reader)), layers + 1)  # type: ignore[arg-type]
        elif reader.head.startswith(_ZIP_MAGIC):
            source = file.stream if not layers and file.stream.seekable() else _in_memory(reader)
            yield from self._members(file, _zip_members(source), layers)
        elif reader.head[257:262] == b"ustar":
            yield from self._members(file, self._tar_members(reader), layers)
        else:
            yield file._replace(stream=io.BufferedReader(reader))

    def _members(self, archive: File, members: Iterator[File | Unread | None], layers: int) -> Iterator[File | Unread]:
        for member in members:
            self._files += 1
            if self._files > MOST_FILES:
                raise TooLarge(f"it holds more than {MOST_FILES:,} files and folders")
            own = member and (member.name if isinstance(member, File) else member.source)
            if member is None or is_hidden(own or ""):
                continue
            own = encode((own or "unnamed")[-_MOST_PATH_CHARS:]).decode().replace("\0", "\ufffd").removeprefix("./")
            name = f"{archive.name}/{own}".lstrip("/") or "unnamed"
            if isinstance(member, Unread):
                yield Unread(name, member.kind, member.reason)
                continue
            try:
                yield from self.open(File(name, member.stream, member.written or archive.written), layers + 1)
            except TooLarge:
                raise
            except BadInput as error:
                yield Unread(name, "failed", str(error))

    def _tar_members(self, reader: _Reader) -> Iterator[File | None]:
        """tarfile holds a header in memory whatever size it claims, and keeps every one."""
        reader.allowance = _TAR_HEADER_BYTES
        with _as_bad_input(), tarfile.open(fileobj=reader, mode="r|", tarinfo=_TarHeader) as tar:
            while member := tar.next():
                reader.allowance = None
                self.count_bytes(tar.offset - member.offset - member.size * member.isreg())
                stream = tar.extractfile(member) if member.isreg() else None
                yield File(member.name, stream, timestamps.from_number(member.mtime)) if stream else None
                while stream and (unwanted := stream.read(CHUNK_BYTES)):
                    self.count_bytes(len(unwanted))
                tar.members.clear()  # type: ignore[attr-defined]
                tar.pax_headers = {}
                reader.allowance = _TAR_HEADER_BYTES
            # A checksum that covers the whole is tested when its end is read.
            reader.allowance = None
            while padding := reader.read(CHUNK_BYTES):
                self.count_bytes(len(padding))
                if padding.strip(b"\0"):
                    raise BadInput("more follows the tar archive's end, and was not read")


def _zip_members(file: IO[bytes]) -> Iterator[File | Unread | None]:
    with _as_bad_input(), zipfile.ZipFile(_ZipSource(file)) as archive:
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")
            if name.endswith("/"):
                yield None
            elif member.flag_bits & 1:
                yield Unread(name, "failed", "it is encrypted")
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile unpacks the other methods with no bound on memory.
                yield Unread(name, "failed", "it is not compressed with deflate; unpack it first")
            else:
                with archive.open(member) as stream:
                    yield File(name, stream, _zip_time(member))


def _zip_time(member: zipfile.ZipInfo) -> int:
    try:
        return timestamps.plausible(timestamps.from_datetime(datetime(*member.date_time)))
    except ValueError:
        return 0


def _in_memory(reader: _Reader) -> IO[bytes]:
    """A zip archive's index is at its end."""
    held = io.BytesIO()
    while data := reader.read(CHUNK_BYTES):
        if held.tell() + len(data) > MAX_BODY_BYTES:
            raise BadInput(f"a zip archive over {MAX_BODY_BYTES // 2**20} MiB must be named as a file of its own")
        held.write(data)
    return held


@contextlib.contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except _DAMAGE as error:
        raise BadInput(f"the packed data is damaged or cut short: {error}") from None
