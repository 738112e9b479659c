"""An open log file, read by position. Positions count bytes as they were written, before any gzip."""

import hashlib
import io
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from ingest.compression import GZIP_MAGIC, open_gzip
from ingest.files.encoding import START_BYTES, encoding_of
from ingest.files.saved_files import read_blocks
from ingest.limits import MAX_LINE_BYTES

PART_BYTES = 2**18
_MARK_BYTES = 2**10
_HEAD_BYTES = 2**13
_QUIET_SECONDS = 5.0
_DATE = r"\d{4}-?\d\d-?\d\d(?:[T_.-]?\d+)*|\d\d-[A-Z][a-z]{2}(?:-\d+)?"
_ROTATION = re.compile(rf"[._-](?:{_DATE})(?=\.[a-z]|$)|(?:\.\d+|\.old)?(?:\.gz)?$")
_CRI_PARTIAL_LINES = re.compile(rb"(?:^\d{4}-\S+ std(?:out|err) P .*\n)+\Z", re.MULTILINE)


class Mark(NamedTuple):
    """A hash of a range of a log's bytes, which recognises the log after it is renamed or copied."""

    start: int
    end: int
    digest: str


def mark_of(data: bytes, start: int) -> Mark:
    """Marks the end of `data`, which is at `start`."""
    tail, end = data[-_MARK_BYTES:], start + len(data)
    return Mark(end - len(tail), end, hashlib.sha256(tail).hexdigest()[:24])


def head_mark_of(data: bytes) -> Mark:
    return mark_of(data[:_MARK_BYTES], 0)


def live_path(path: Path) -> Path:
    """Gives `app.log` for `app.log.1`, `app.log-20260314.gz` and `app.14-Mar.log.gz`."""
    return path.with_name(_ROTATION.sub("", path.name) or path.name)


def inode_of(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}"


class LogFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = io.FileIO(path)
        self.inode = inode_of(self.status())
        self.rewind()

    def rewind(self) -> None:
        """Looks at the file anew, as it may have been emptied and written again."""
        self._file.seek(0)
        self.is_packed = os.pread(self._file.fileno(), 2, 0) == GZIP_MAGIC
        self._unpacked = open_gzip(self._file)
        self._window, self._window_start = b"", 0
        self._encoding = ""

    def close(self) -> None:
        self._file.close()

    def status(self) -> os.stat_result:
        return os.fstat(self._file.fileno())

    @property
    def is_rotated(self) -> bool:
        return live_path(self.path) != self.path

    @property
    def is_quiet(self) -> bool:
        return abs(time.time() - self.status().st_mtime) > _QUIET_SECONDS

    def on_disk(self, position: int) -> int:
        """Says how much of the file itself lies before a position that was just read."""
        return self._file.tell() if self.is_packed else position

    def check_is_text(self) -> None:
        """Raises NotText."""
        read_blocks(io.BytesIO(self.as_utf8(self.read(0, _HEAD_BYTES), 0)))

    def holds(self, mark: Mark) -> bool:
        return mark_of(self.read(mark.start, mark.end - mark.start), mark.start) == mark

    def reaches(self, position: int) -> bool:
        return bool(self.read(position - 1, 1))

    def read(self, start: int, size: int) -> bytes:
        if not self.is_packed:
            return os.pread(self._file.fileno(), size, start)
        # Seeking backwards in gzip decompresses from the start, so the last bytes read are kept.
        if not 0 <= start - self._window_start <= len(self._window):
            self._window, self._window_start = b"", self._unpacked.seek(max(0, start - _MARK_BYTES))
        missing = start + size - self._window_start - len(self._window)
        dropped = min(len(self._window), max(0, start - _MARK_BYTES - self._window_start))
        self._window = self._window[dropped:] + self._unpacked.read(max(0, missing))
        self._window_start += dropped
        return self._window[start - self._window_start :][:size]

    def part_at(self, start: int, *, to_the_end: bool) -> bytes:
        """Gives whole lines. `to_the_end` takes a last line that has no newline too."""
        newline = "\n".encode(self.encoding)
        for size in (PART_BYTES, MAX_LINE_BYTES):
            data = self.read(start, size)
            if len(data) < size and to_the_end:
                return data
            end = data.rfind(newline)
            while end > 0 and end % len(newline):
                end = data.rfind(newline, 0, end + len(newline) - 1)
            whole = data[: end + len(newline)] if end >= 0 else b""
            # The server joins the pieces of a CRI line only within one part.
            if (b"out P " in whole or b"err P " in whole) and (pieces := _CRI_PARTIAL_LINES.search(whole)):
                whole = whole[: pieces.start()]
            if whole or len(data) < size:
                return whole
        return data

    def as_utf8(self, part: bytes, start: int) -> bytes:
        newline = "\n".encode(self.encoding)
        # A writer that does not append leaves a hole of NULs when its file is emptied.
        text = part.lstrip(b"\0") if self.encoding == "utf-8" else part.decode(self.encoding, "replace").encode()
        if start and self.read(start - len(newline), len(newline)) not in (newline, b"\0"):
            return re.sub(rb"\A\r?\n", b"", text)  # The line that this newline ends was already sent.
        return text

    @property
    def encoding(self) -> str:
        if not self._encoding:
            self._encoding = encoding_of(self.read(0, START_BYTES))
        return self._encoding
