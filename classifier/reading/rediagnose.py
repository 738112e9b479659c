"""Tries the catalog again on a failure of which only a sample is left."""

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.failures import fingerprint_v1
from classifier.incidents.incident import UNKNOWN
from classifier.lines.sift import Sifted
from classifier.reading.read import read
from classifier.records import Sample, Tally
from ingest.chunk import Chunk, Origin, Run
from ingest.cleaning import clean_lines, encode


def rediagnosed(tally: Tally, catalog: Catalog) -> Tally | None:
    """Gives the tally under its cause, if it had none and the catalog now knows one."""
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
    fingerprint = fingerprint_v1.of_cause(cause.id, model, {name: known.facts.get(name, "") for name in cause.group_by})
    return replace(tally, fingerprint=fingerprint, sample=replace(sample, model=model), collected=found.collected)


def _as_logged(sample: Sample) -> str:
    """Signatures may ask for a frame, so the stack is printed again."""
    frames = sample.chain[0].frames if sample.chain else []
    stack = [f'  File "{frame.file}", line {frame.line}, in {frame.function}\n    ...' for frame in frames]
    return "\n".join([*(["Traceback (most recent call last):", *stack] if stack else []), sample.text, ""])
