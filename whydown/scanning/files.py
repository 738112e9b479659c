"""Scans files, folders and standard input."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from classifier.classifier import Classifier
from classifier.diagnosis import Diagnosis, Saved, diagnosis_of, scan_file
from classifier.scan import Scan
from ingest.chunk import DEFAULT_CLUSTER, Origin, Run
from ingest.cleaning import encode
from ingest.errors import BadInput
from ingest.files.identity import identify
from ingest.files.saved_files import NotText
from ingest.files.unread import Unread
from ingest.prepare import Preparer
from whydown.scanning.readers import reader_processes

STDIN = Path("-")
_PROGRESS_FROM_BYTES = 20 * 2**20


def scan_paths(
    paths: Sequence[Path], classifier: Classifier, preparer: Preparer, baseline: Path | None = None
) -> Diagnosis:
    """A file that cannot be read is listed as unread, and the others are still scanned.

    Raises BadInput if the `baseline`, a good log to compare failures with, cannot be read.
    """
    good = _read([baseline], classifier, preparer) if baseline else None
    if good and (faults := [each for each in good.unread() if each.kind in ("failed", "empty")]):
        raise BadInput(str(faults[0]))
    scan = _read(paths, classifier, preparer)
    scan.baseline = good.as_baseline() if good else None
    return diagnosis_of(scan, classifier.catalog)


def _read(paths: Sequence[Path], classifier: Classifier, preparer: Preparer) -> Scan:
    errors: list[str] = []
    files = list_files(paths, errors)
    readers = reader_processes(classifier.catalog, preparer.masker)
    with readers as delegate, progress_bar(sum(map(_size, files))) as advance:
        scan = Scan(classifier, preparer, delegate)
        for error in errors:
            folder, _, reason = error.rpartition(": ")
            scan.leave_unread(Unread(_source_of(Path(folder)), "failed", reason))
        for path in files:
            source = _source_of(path)
            try:
                with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
                    _scan_file(file, path, paths, scan, advance)
            except NotText as error:
                scan.leave_unread(Unread(source, "failed" if path in paths else "skipped", str(error)))
            except BadInput as error:
                scan.leave_unread(Unread(source, "failed", str(error)))
            except OSError as error:
                scan.leave_unread(Unread(source, "failed", error.strerror or str(error)))
    return scan


def list_files(paths: Sequence[Path], errors: list[str]) -> list[Path]:
    """Gives each file once, those in folders included. Hidden ones are left out of folders."""
    files: dict[str, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = []
            for folder, folders, names in os.walk(path, onerror=lambda e: errors.append(f"{e.filename}: {e.strerror}")):
                folders[:] = sorted(name for name in folders if name[0] != ".")
                found += [file for name in sorted(names) if name[0] != "." and (file := Path(folder, name)).is_file()]
            if not found:
                errors.append(f"{path}: the folder holds no files")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def identify_file(path: Path, cluster: str = DEFAULT_CLUSTER) -> tuple[Run, Origin]:
    return identify(_source_of(path), str(path.absolute()), cluster)


@contextlib.contextmanager
def progress_bar(total_bytes: int, label: str = "Reading") -> Iterator[Callable[[int], None]]:
    if total_bytes < _PROGRESS_FROM_BYTES or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    with progress.Progress(label, *columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total_bytes)
        yield lambda done: bar.advance(task, done)


def _source_of(path: Path) -> str:
    return "stdin" if path == STDIN else encode(str(path)).decode()


def _scan_file(file: IO[bytes], path: Path, named: Sequence[Path], scan: Scan, advance: Callable[[int], None]) -> None:
    written = path.stat().st_mtime if path.is_file() else time.time()
    below = next((str(path.relative_to(folder)) for folder in path.parents if folder in named), "")
    position = 0

    def show_progress() -> None:
        nonlocal position
        if file.seekable():
            advance(file.tell() - position)
            position = file.tell()

    scan_file(scan, file, Saved(_source_of(path), int(written * 1e6), str(path.absolute()), below), show_progress)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
