"""Ships files and folders, once or as they grow."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ingest.compression import GZIP_ERRORS
from ingest.files.saved_files import NotText
from whydown.client import ServerError
from whydown.scanning.files import list_files, progress_bar
from whydown.shipping.heartbeat import Heartbeat
from whydown.shipping.ledger import Ledger, Log, Part
from whydown.shipping.log_file import LogFile, head_mark_of, inode_of, live_path, mark_of
from whydown.shipping.rotation import StillCopying, known_log, name_of, new_log, rotated_siblings
from whydown.shipping.sender import Sender
from whydown.terminal.text import warn

_POLL_SECONDS = 0.5
_MOST_MARKS = 64
_MOST_HELD = 200
# A file's turn ends after this many parts when following, so that a flood in one does not hold up the rest.
_PARTS_IN_A_TURN = 64
Advance = Callable[[int], None]


class _Listed(NamedTuple):
    path: Path
    status: os.stat_result
    only_if_known: bool
    """It was rotated before the user first named its file."""


class FileShipper:
    def __init__(self, paths: Sequence[Path], ledger: Ledger, sender: Sender, *, follow: bool) -> None:
        self.failed = False
        self._paths = [path.absolute() for path in paths]
        self._ledger, self._sender, self._follow = ledger, sender, follow
        self._since = {path: ledger.first_named(name_of(path), time.time()) for path in self._paths}
        self._held: dict[str, LogFile] = {}
        """Kept open, so that a file that is moved away or deleted can still be read to its end."""
        self._done: dict[str, str] = {}
        self._ends: dict[str, Part] = {}
        """By inode, an empty part where the file's log ended when it was last read."""
        self._refused: set[str] = set()
        """The runs of which the server lacks a part."""
        self._said: set[str] = set()
        self._behind = False

    def run(self) -> None:
        """Raises ServerError when the server cannot be used."""
        for part in self._ledger.unsent():
            self._send(part)
        listed = self._list()
        with progress_bar(sum(each.status.st_size for each in listed), "Sending") as advance:
            self._round(listed, advance)
        heartbeat = Heartbeat(self._sender)
        while self._follow and not self._sender.stop.wait(0 if self._behind else _POLL_SECONDS):
            self._round(listed := self._list(), lambda _: None)
            heartbeat.beat(self._sent_in_full(listed))

    def _sent_in_full(self, listed: list[_Listed]) -> Iterator[Part]:
        """Gives the ends of the logs that may yet grow."""
        for path, status, _ in listed:
            end = self._ends.get(inode := inode_of(status))
            is_sent = end and end.run not in self._refused and self._done.get(inode) == _version(status)
            if end and is_sent and live_path(path) == path:
                yield end

    def _list(self) -> list[_Listed]:
        errors: list[str] = []
        since = dict.fromkeys(list_files(self._paths, errors), 0.0)
        for path in self._paths:
            for sibling in rotated_siblings(path) if path in since else ():
                since.setdefault(sibling, self._since[path])
        listed = []
        for path, first_named in since.items():
            try:
                if stat.S_ISREG((status := path.stat()).st_mode):
                    listed.append(_Listed(path, status, status.st_mtime < first_named))
            except OSError as error:
                errors.append(f"{path}: {error.strerror}")
        for message in errors:
            self._report(message)
        return sorted(listed, key=lambda each: each.status.st_mtime_ns)

    def _round(self, listed: list[_Listed], advance: Advance) -> None:
        self._behind = False
        present = {inode_of(each.status) for each in listed}
        for inode in self._held.keys() - present:
            with contextlib.closing(self._held.pop(inode)) as file:
                self._ship(file, lambda _: None, last_time=True)
        self._done = {inode: version for inode, version in self._done.items() if inode in present}
        self._ends = {inode: end for inode, end in self._ends.items() if inode in present}
        for each in listed:
            inode, version = inode_of(each.status), _version(each.status)
            if self._done.get(inode) == version or self._ledger.is_finished(inode, version):
                self._done[inode] = version
                advance(each.status.st_size)
            elif not self._sender.stop.is_set() and self._visit(each, advance):
                self._done[inode] = version

    def _visit(self, listed: _Listed, advance: Advance) -> bool:
        """Says whether there is nothing more to do until the file changes."""
        try:
            file = LogFile(listed.path)
        except OSError as error:
            self._report(f"{listed.path}: {error.strerror}")
            return False
        with contextlib.ExitStack() as stack:
            stack.callback(file.close)
            if file.inode != inode_of(listed.status):
                return False  # It was rotated just now.
            if file.inode in self._held:
                self._held.pop(file.inode).close()
            done = self._ship(file, advance, last_time=not self._follow, only_if_known=listed.only_if_known)
            if self._follow and not file.is_rotated and len(self._held) < _MOST_HELD:
                self._held[file.inode] = file
                stack.pop_all()
            return done

    def _ship(self, file: LogFile, advance: Advance, *, last_time: bool, only_if_known: bool = False) -> bool:
        log: Log | None = None
        shown = parts = 0
        self._ends.pop(file.inode, None)
        try:
            file.rewind()
            file.check_is_text()
            while not self._sender.stop.is_set():
                with self._ledger.transaction():
                    log = self._ledger.current(log) if log else known_log(file, self._ledger, may_wait=not last_time)
                    if log is None and only_if_known:
                        return True
                    log = log or new_log(file)
                    part = self._next_part(file, log, to_the_end=last_time or file.is_quiet or file.is_packed)
                if part is None:
                    if file.is_packed:
                        self._ledger.finish(file.inode, _version(file.status()))
                    elif log.offset:
                        self._ends[file.inode] = Part(log.run, log.offset, log.source, b"")
                    return not file.reaches(log.offset + 1)
                self._send(part)
                advance(file.on_disk(log.offset) - shown)
                shown, parts = file.on_disk(log.offset), parts + 1
                if parts == _PARTS_IN_A_TURN and not last_time and not file.is_packed:
                    self._behind = True
                    break
        except StillCopying:
            return False
        except NotText as error:
            self._report(f"{file.path}: {error}", fails=file.path in self._paths)
            return True
        except GZIP_ERRORS as error:
            if last_time or file.is_quiet:  # Else it is still being written.
                self._report(f"{file.path}: the gzip data is damaged or cut short: {error}")
                return True
        except OSError as error:
            self._report(f"{file.path}: {error.strerror}")
        return False

    def _next_part(self, file: LogFile, log: Log, *, to_the_end: bool) -> Part | None:
        """Moves the log's offset on and puts the part in the outbox, in the caller's transaction."""
        start = log.offset
        data = file.part_at(start, to_the_end=to_the_end)
        # Checked after the reading, since the file may be emptied and filled again at any moment.
        if not data or (log.marks and not file.holds(log.marks[-1])):
            return None
        part = Part(log.run, start, log.source, file.as_utf8(data, start))
        log.head = log.head if start else head_mark_of(data)
        # Mark the part's first line too, so that a rotated copy that ends inside this part is still recognised.
        first_line = [mark_of(data[: data.find(b"\n") + 1] or data, start)] if start else []
        log.marks = [*log.marks, *first_line, mark_of(data, start)][-_MOST_MARKS:]
        self._ledger.save(log)
        self._ledger.add_unsent(part)
        return part

    def _send(self, part: Part) -> None:
        try:
            if part.text:
                self._sender.send(part)
        except ServerError as error:
            if error.status not in (400, 413):
                raise
            self._refused.add(part.run)
            self._report(f"{part.source} from byte {part.offset}: {error}; that part is kept for the next start")
        else:
            self._ledger.acknowledge(part)

    def _report(self, message: str, *, fails: bool = True) -> None:
        self.failed |= fails and not self._follow
        if message not in self._said:
            self._said.add(message)
            warn(message)


def _version(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"
