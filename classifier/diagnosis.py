"""The whole answer of a scan."""

from dataclasses import dataclass

from classifier.catalog import Catalog
from classifier.scan import Scan
from classifier.starts.account import Findings, findings_of
from ingest.files.unread import Unread


@dataclass
class Diagnosis(Findings):
    """What `whydown scan --json` gives."""

    unread: list[Unread]


def diagnosis_of(scan: Scan, catalog: Catalog) -> Diagnosis:
    return Diagnosis(**vars(findings_of(scan, catalog)), unread=scan.unread())
