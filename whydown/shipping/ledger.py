"""Remembers, across kills, how far each log has been read and which parts still await their acknowledgement."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from whydown.shipping.log_file import Mark

_SCHEMA = """
CREATE TABLE IF NOT EXISTS logs (run TEXT PRIMARY KEY, inode TEXT, folder TEXT, name TEXT, log BLOB);
CREATE INDEX IF NOT EXISTS logs_by_inode ON logs (inode);
CREATE TABLE IF NOT EXISTS outbox (run TEXT, offset INTEGER, source TEXT, text BLOB, PRIMARY KEY (run, offset));
CREATE TABLE IF NOT EXISTS finished (inode TEXT PRIMARY KEY, version TEXT);
CREATE TABLE IF NOT EXISTS named (path TEXT PRIMARY KEY, since REAL);
PRAGMA secure_delete = ON;
"""


class Log(msgspec.Struct):
    """One file's worth of lines, through all the names and copies that rotation gives it."""

    run: str
    source: str
    """The path that it was written under."""
    inode: str
    """Empty once that file has been emptied."""
    head: Mark
    marks: list[Mark]
    """The first lines and the ends of the latest parts."""

    @property
    def offset(self) -> int:
        return self.marks[-1].end if self.marks else 0


class Part(msgspec.Struct):
    run: str
    offset: int
    source: str
    text: bytes


class Ledger:
    """Several commands may share one, even for the same file."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)  # The outbox holds log text, which is not masked yet.
        self._database = sqlite3.connect(path, timeout=300, isolation_level=None)
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield

    def logs_in(self, inode: str) -> list[Log]:
        return self._logs("inode = ?", inode)

    def logs_near(self, source: Path) -> list[Log]:
        return self._logs("folder = ? OR name = ?", str(source.parent), source.name)

    def current(self, log: Log) -> Log:
        return next(iter(self._logs("run = ?", log.run)), log)

    def save(self, log: Log) -> None:
        source = Path(log.source)
        row = (log.run, log.inode, str(source.parent), source.name, msgspec.json.encode(log))
        self._database.execute("REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", row)

    def add_unsent(self, part: Part) -> None:
        """The text is kept, since only the same bytes count as a resend, and the file may be gone by then."""
        self._database.execute("INSERT INTO outbox VALUES (?, ?, ?, ?)", msgspec.structs.astuple(part))

    def unsent(self) -> list[Part]:
        return [Part(*row) for row in self._database.execute("SELECT * FROM outbox ORDER BY rowid")]

    def acknowledge(self, part: Part) -> None:
        self._database.execute("DELETE FROM outbox WHERE run = ? AND offset = ?", (part.run, part.offset))

    def is_finished(self, inode: str, version: str) -> bool:
        query = "SELECT 1 FROM finished WHERE inode = ? AND version = ?"
        return bool(self._database.execute(query, (inode, version)).fetchall())

    def finish(self, inode: str, version: str) -> None:
        """Records that an archive was sent in full, so that it is not unpacked again."""
        self._database.execute("REPLACE INTO finished VALUES (?, ?)", (inode, version))

    def first_named(self, path: str, now: float) -> float:
        self._database.execute("INSERT OR IGNORE INTO named VALUES (?, ?)", (path, now))
        return float(self._database.execute("SELECT since FROM named WHERE path = ?", (path,)).fetchall()[0][0])

    def _logs(self, condition: str, *values: str) -> list[Log]:
        rows = self._database.execute(f"SELECT log FROM logs WHERE {condition} ORDER BY rowid DESC", values)
        return [msgspec.json.decode(log, type=Log) for (log,) in rows]
