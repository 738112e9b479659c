"""Bounds the fingerprints of a run and of a workload. The failures past the bound are one incident."""

from collections.abc import Hashable

from classifier.failures import fingerprint_v1
from classifier.failures.tally import Pack, Reading
from classifier.incidents.incident import UNKNOWN, Incident, Verdict
from classifier.records import Sample

OVERFLOW = fingerprint_v1.of_cause("overflow", "", {})
# A flood of odd error lines must leave room for a traceback, and a flood of those for a known cause.
MOST_LINES, MOST_STACKS, MOST_KNOWN = 100, 200, 300
_REMEDY = """\
This workload has logged so many kinds of failure that whydown counts all further kinds here. Its other incidents \
are still counted apart.

1. Read a few of the failures. Most likely they are one error, with words in it that change each time.
2. Add a cause of your own that matches the part that stays the same, then run `whydown reclassify`."""


def admit(fingerprint: str, sample: Sample, admitted: set[str]) -> str:
    """Gives the fingerprint to count under, and notes it. The first to come keep their own."""
    room = MOST_KNOWN if sample.cause != UNKNOWN else MOST_STACKS if sample.has_stack else MOST_LINES
    if fingerprint not in admitted and len(admitted) - (OVERFLOW in admitted) >= room:
        return OVERFLOW
    admitted.add(fingerprint)
    return fingerprint


def fold_overflow(reading: Reading, admitted: set[str]) -> None:
    """Counts the failures past the bound under OVERFLOW. `admitted` is the fingerprints that the run has so far."""
    packs: dict[Hashable, Pack] = {}
    for pack in reading.packs:
        pack.tally.fingerprint = admit(pack.tally.fingerprint, pack.tally.sample, admitted)
        if (earlier := packs.setdefault(pack.tally.key, pack)) is not pack:
            earlier.tally = earlier.tally.plus(pack.tally)
            earlier.failures += pack.failures
    reading.packs = list(packs.values())


def describe_overflow(incident: Incident, *, routine: bool) -> None:
    incident.title, incident.remedy = "Too many different failures to list; the rest are counted here", _REMEDY
    incident.cause, incident.facts = Verdict(UNKNOWN, "rule", 0.0), {}
    incident.model = incident.meaning = incident.docs = None
    incident.grouped_by = f"They came when the workload already had {MOST_LINES} or more kinds of failure."
    if incident.severity == "warning" and not routine:
        incident.severity = "error"
