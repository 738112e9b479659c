"""Tells which log a file holds, whatever rotation has done to it."""

import contextlib
import uuid
from pathlib import Path

from ingest.cleaning import encode
from whydown.shipping.ledger import Ledger, Log
from whydown.shipping.log_file import LogFile, Mark, live_path


class StillCopying(Exception):
    """Rotation may still be copying an already sent log into this file, so it is too early to identify it."""


def name_of(path: Path) -> str:
    """A path may hold bytes that are not text."""
    return encode(str(path)).decode()


def rotated_siblings(path: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return [other for other in path.parent.iterdir() if other != path and live_path(other) == path]
    return []


def known_log(file: LogFile, ledger: Ledger, *, may_wait: bool) -> Log | None:
    """Finds the file's log by content, since copytruncate reuses an inode, and a copy or an archive has a new one."""
    for log in ledger.logs_in(file.inode):
        if file.holds(log.head) and file.holds(log.marks[-1]):
            return log
        log.inode = ""
        ledger.save(log)
    source = name_of(live_path(file.path))
    near = [log for log in ledger.logs_near(Path(source)) if file.holds(log.head)]
    if not file.is_rotated:
        # rsync replaces a file with a longer version of itself. After a rotation, a new log may merely start alike.
        near = [log for log in near if log.source == source and log.inode and not rotated_siblings(file.path)]
        if replaced := next((log for log in near if file.holds(log.marks[-1])), None):
            replaced.inode = file.inode
            ledger.save(replaced)
        return replaced
    for log in near:
        # A copy may be shorter than what was sent, if lines came between the copying and the emptying.
        last = next((mark for mark in reversed(log.marks) if file.reaches(mark.end)), None)
        if last and file.holds(last):
            return log
    if near and may_wait and not file.is_quiet:
        raise StillCopying
    return None


def new_log(file: LogFile) -> Log:
    return Log(uuid.uuid4().hex, name_of(live_path(file.path)), file.inode, Mark(0, 0, ""), [])
