"""Step 6: counts failures."""

from collections.abc import Hashable

import msgspec

from classifier.catalog import Catalog
from classifier.failures.diagnose import Standing
from classifier.failures.evidence import sample_of
from classifier.failures.excuses import is_excused
from classifier.failures.fingerprints import fingerprint_of
from classifier.failures.join import Failure
from classifier.lines.unwrap import Unwrapped
from classifier.records import (
    Failures,
    Mark,
    Role,
    Tally,
    bucket_of,
    merge_collected,
)
from ingest.chunk import Chunk
from ingest.timestamps import SECOND


class Pack(msgspec.Struct):
    """One chunk's part of a tally, with the place of each failure in it."""

    tally: Tally
    failures: Failures


class Reading(msgspec.Struct):
    """The failures and marks whose first line is in one chunk."""

    packs: list[Pack] = []
    marks: list[Mark] = []
    open_ended: bool = False
    """It may change with the run's next lines, even if the sift finds nothing in them."""


def packs_in(wanted: range, failures: list[Failure], source: Unwrapped, catalog: Catalog) -> list[tuple[int, Pack]]:
    """Counts the failures of the `wanted` lines. Gives each pack after the index of its first failure's line."""
    packs: dict[Hashable, tuple[int, Pack]] = {}
    for failure in failures:
        index, time = failure.head.line.index, failure.head.time
        if index not in wanted or (role := _role(failure)) is None:
            continue
        part, offset = source.window.locate(index)
        fingerprint, grouped_by = fingerprint_of(failure)
        key = (part, fingerprint, role, bucket := bucket_of(time))
        if key not in packs:
            sample = sample_of(failure, grouped_by, source, catalog)
            packs[key] = index, Pack(Tally(fingerprint, role, bucket, sample, first=time, last=time), [])
        pack = packs[key][1]
        if (-failure.head.depth, time) < (-pack.tally.sample.depth, pack.tally.sample.time):
            pack.tally.sample = sample_of(failure, grouped_by, source, catalog)
        _count(pack, failure, part.chunk, offset, excused=is_excused(failure, source))
    return list(packs.values())


def _role(failure: Failure) -> Role | None:
    cause = failure.head.cause
    if failure.standing is Standing.FAILURE:
        return Role.ECHO if failure.head.echo else Role.FAILURE
    if failure.standing is Standing.IN_BURSTS or (failure.standing is Standing.CLUE and cause and cause.outbound):
        return Role.TENTATIVE
    return None


def _count(pack: Pack, failure: Failure, chunk: Chunk, offset: int, *, excused: bool) -> None:
    head, tally, received = failure.head, pack.tally, chunk.received
    time, weight = head.time, head.line.weight
    tally.count += weight
    if excused:
        tally.excused += weight
    elif failure.fatal:
        tally.fatal += weight
    tally.last_position, tally.received = (*chunk.order, offset), received
    if head.line.lasted:
        tally.lasted = max(tally.lasted, head.line.lasted * SECOND)
    if time > tally.last:
        tally.last = time
    elif time < tally.first:
        tally.first = time
    if (seen := time if 0 < time < received else received) > tally.seen:
        tally.seen = seen
    for name in head.cause.collect if head.cause else ():
        if (value := head.facts.get(name)) and value not in tally.collected.get(name, ()):
            tally.collected = merge_collected(tally.collected, {name: [value]})
    if head.cause and head.cause.across_models and failure.model not in ("", *tally.collected.get("models", ())):
        tally.collected = merge_collected(tally.collected, {"models": [failure.model]})
    pack.failures.append((offset, time, weight))
