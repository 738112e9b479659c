"""Step 8: sorts a workload's failures by incident, and adds up each incident's course."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from classifier.catalog import Catalog
from classifier.failures.overflow import OVERFLOW, admit
from classifier.incidents import nodes
from classifier.incidents.course import extended
from classifier.incidents.entry import Entry
from classifier.incidents.episodes import Piece, pieces_of
from classifier.incidents.settle import settle
from classifier.records import Course
from classifier.starts.life import Life

ALL_TIME = range(2**63 - 1)


def group(
    life: Life, catalog: Catalog, merged: Mapping[str, str], earlier: Collection[str] = (), during: range = ALL_TIME
) -> list[Piece]:
    """Gives the pieces of the episodes `during` some whole periods, and of the failures that have no time.

    `merged` maps a fingerprint to the one whose incident it shares. `earlier` is those of the periods before.
    """
    entries = [
        entry
        for entry in settle(life, catalog)
        if (not entry.tally.first or entry.tally.first in during) and not nodes.is_applications_fault(entry)
    ]
    admitted = set(earlier)
    for entry in sorted(entries, key=lambda entry: (entry.tally.first, entry.tally.sample.position)):
        admit(entry.fingerprint, entry.tally.sample, admitted)
    by_fingerprint: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        fingerprint = entry.fingerprint if entry.fingerprint in admitted else OVERFLOW
        fingerprint = nodes.BAD_NODE if nodes.blames_node(entry) else fingerprint
        by_fingerprint[merged.get(fingerprint, fingerprint)].append(entry)
    return [
        piece for fingerprint, own in by_fingerprint.items() for piece in pieces_of(fingerprint, own, life, catalog)
    ]


def courses_of(pieces: Iterable[Piece], past: Mapping[str, Course]) -> dict[str, Course]:
    """Gives each fingerprint's course: its `past`, and then its pieces."""
    courses = dict(past)
    for piece in pieces:
        courses[piece.fingerprint] = extended(courses.get(piece.fingerprint), piece.course)
    return courses
