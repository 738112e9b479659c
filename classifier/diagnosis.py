"""Puts a file or a bundle through a scan, and gives the scan's whole answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, NamedTuple

from classifier.catalog import Catalog
from classifier.scan import Scan
from classifier.starts.account import Findings, findings_of
from ingest.errors import BadInput, TooLarge
from ingest.files.bundles import File, files_in
from ingest.files.identity import identify
from ingest.files.saved_files import NotText
from ingest.files.text import read_log
from ingest.files.unread import Unread


@dataclass
class Diagnosis(Findings):
    """What `whydown scan --json` gives."""

    unread: list[Unread]


class Saved(NamedTuple):
    """Where a file is from. See `identify`."""

    source: str
    written: int
    full_path: str = ""
    below: str = ""


def scan_file(
    scan: Scan, file: IO[bytes], saved: Saved, after_chunk: Callable[[], None], limit: int | None = None
) -> None:
    """Raises BadInput for the file itself. A file inside a bundle that cannot be read is only noted."""

    def read(member: File, own: Saved) -> None:
        run, origin = identify(own.source, own.full_path, below=own.below)
        try:
            for chunk in read_log(member.stream, run, origin, own.written, limit=limit, note=scan.leave_unread):
                scan.add(chunk)
                after_chunk()
        finally:
            scan.end_of_file()

    for member in files_in(file, saved.written, limit):
        if isinstance(member, Unread):
            scan.leave_unread(Unread(_inside(saved, member.source), member.kind, member.reason))
        elif not member.name:
            read(member, saved)
        else:
            source = _inside(saved, member.name)
            try:
                read(member, Saved(source, member.written, f"/{member.name}", member.name))
            except TooLarge:
                raise
            except BadInput as error:
                scan.leave_unread(Unread(source, "skipped" if isinstance(error, NotText) else "failed", str(error)))


def diagnosis_of(scan: Scan, catalog: Catalog) -> Diagnosis:
    return Diagnosis(**vars(findings_of(scan, catalog)), unread=scan.unread())


def _inside(bundle: Saved, name: str) -> str:
    return f"{bundle.source}/{name}" if bundle.source else name
