"""Tries the catalog again on a failure of which only a sample is left."""

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.failures import fingerprints
from classifier.failures.overflow import OVERFLOW
from classifier.incidents.incident import UNKNOWN
from classifier.lines.sift import Sifted
from classifier.reading.read import read
from classifier.records import Sample, Tally
from ingest.chunk import Chunk, Origin, Run
from ingest.cleaning import clean_lines, encode


def rediagnosed(tally: Tally, catalog: Catalog) -> Tally | None:
    """Gives the tally as it would be made today, if that differs: under a cause, or a later fingerprint."""
    if named := _named(tally, catalog):
        return named
    fingerprint = fingerprints.upgraded(tally.fingerprint, tally.sample, catalog.causes.get(tally.sample.cause))
    return None if tally.fingerprint in (fingerprint, OVERFLOW) else replace(tally, fingerprint=fingerprint)


def _named(tally: Tally, catalog: Catalog) -> Tally | None:
    if tally.sample.cause != UNKNOWN:
        return None
    text = clean_lines(encode(_as_logged(tally.sample)))
    chunk = Chunk(Run(), Origin(""), text, text.count(b"\n"), (0, 0), tally.seen)
    (reading,) = read([Sifted(chunk, catalog)], range(1), catalog)
    found = max((pack.tally for pack in reading.packs), key=lambda each: each.sample.depth, default=None)
    if not found or not (cause := catalog.causes.get(found.sample.cause)):
        return None
    known, model = found.sample, tally.sample.model or found.sample.model
    sample = replace(tally.sample, cause=cause.id, depth=known.depth, facts=known.facts, grouped_by=known.grouped_by)
    fingerprint, _ = fingerprints.of_cause(cause, model, known.facts)
    return replace(tally, fingerprint=fingerprint, sample=replace(sample, model=model), collected=found.collected)


def _as_logged(sample: Sample) -> str:
    """Signatures may ask for a frame, so the stack is printed again."""
    frames = sample.chain[0].frames if sample.chain else []
    stack = [f'  File "{frame.file}", line {frame.line}, in {frame.function}\n    ...' for frame in frames]
    return "\n".join([*(["Traceback (most recent call last):", *stack] if stack else []), sample.text, ""])
