"""Reads a plain log into chunks. `scan`, the text route and `diagnose` all come through here."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

import msgspec

from ingest import bounds
from ingest.chunk import Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines, count_lines
from ingest.collectors import kubernetes
from ingest.dating import with_years
from ingest.files import exports
from ingest.files.exports import Block
from ingest.files.saved_files import read_blocks
from ingest.files.subjects import Subject, SubjectSplitter
from ingest.limits import CHUNK_BYTES, MAX_LINES

_CRI_LINE = re.compile(rb"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (std(?:out|err))) ([PF]) ?")
_KUBERNETES_JSON = re.compile(
    rb'\s*+(?:```\w*+\s*+)?\{\s*"(?:type": ?"[A-Z]+",\s*"object|apiVersion|kind|items|metadata|spec)"'
)
_FENCES = re.compile(rb"\A\s*```\w*|```\s*\Z")


def read_log(
    file: IO[bytes], run: Run, origin: Origin, received: int, *, offset: int | None = None, limit: int | None = None
) -> Iterator[Chunk]:
    """Reads a whole log, or the part of one that starts at `offset`. The text may name other pods than `run` does."""
    texts = read_blocks(file, limit, whole=offset is None)
    if limit:
        texts = _bounded(texts)
    first = next(texts, b"")
    texts = chain([first], texts)
    if offset is None and _KUBERNETES_JSON.match(first):
        whole = b"".join(texts)
        if limit:
            bounds.check_json(whole)
        if objects := _kubernetes_objects(_FENCES.sub(b"", whole)):
            for value in objects:
                for chunk in kubernetes.statements_of(value, run.cluster, received):
                    chunk.origin = msgspec.structs.replace(chunk.origin, source=origin.source)
                    yield chunk
            return
        texts = iter([whole])
    blocks = _restored(first, texts, received, bounded=bool(limit)) if offset is None else _numbered(texts)
    if _CRI_LINE.match(first):
        blocks = _join_partial_lines(blocks)
    yield from with_years(_chunks(blocks, run, origin, received, offset))


def _chunks(blocks: Iterator[Block], run: Run, origin: Origin, received: int, offset: int | None) -> Iterator[Chunk]:
    splitter = SubjectSplitter(whole=offset is None)
    position = offset or 0
    for block in blocks:
        for subject, part in splitter.split(block):
            own_run, own_origin = _attribute(subject, run, origin)
            if part.numbers:
                chunk = Chunk(own_run, own_origin, part.text, len(part.numbers), (0, position), received)
                chunk.numbers = part.numbers if offset in (None, 0) else ()
                yield chunk
        position += len(block.text)


def with_digest(chunk: Chunk) -> Chunk:
    """Adds the digest that spots a resend. It is a separate step because `scan` does not need it."""
    chunk.digest = chunk.digest or digest_of(chunk.run, b"%d" % chunk.order[1], chunk.text)
    return chunk


def _bounded(texts: Iterator[bytes]) -> Iterator[bytes]:
    lines = 0
    for text in texts:
        lines += text.count(b"\n")
        bounds.check_count(lines, MAX_LINES, "lines")
        yield text


def _kubernetes_objects(text: bytes) -> list[kubernetes.Object]:
    document = exports.parse_json(text)
    values = [document] if document is not None else [exports.parse_json(line) for line in text.splitlines() if line]
    return values if all(map(kubernetes.is_object, values)) else []


def _numbered(texts: Iterator[bytes]) -> Iterator[Block]:
    number = 1
    for text in texts:
        count = count_lines(text)
        yield Block(text, range(number, number + count))
        number += count


def _restored(first: bytes, texts: Iterator[bytes], near: int, *, bounded: bool) -> Iterator[Block]:
    """An export is read whole; any other log is streamed."""
    if delimiter := exports.csv_delimiter(first):
        whole = b"".join(texts)
        bounds.check_batch(whole.count(b"\n") if bounded else 0, 0)
        block = exports.from_csv(whole, delimiter, near)
    elif exports.may_be_json(first):
        whole = b"".join(texts)
        if bounded:
            bounds.check_json(whole)
            bounds.check_lines(whole)
        block = exports.from_json(exports.parse_json(whole), near, bounded=bounded)
    elif exports.is_newest_first(first, near):
        whole = b"".join(texts)
        block = exports.oldest_first(whole, near)
    else:
        return _numbered(texts)
    return _in_pieces(block or Block(whole, range(1, whole.count(b"\n") + 1)))


def _in_pieces(block: Block) -> Iterator[Block]:
    start = line = 0
    while start < len(block.text):
        end = block.text.find(b"\n", start + CHUNK_BYTES) + 1 or len(block.text)
        count = block.text.count(b"\n", start, end)
        yield Block(block.text[start:end], block.numbers[line : line + count])
        start, line = end, line + count


def _join_partial_lines(blocks: Iterator[Block]) -> Iterator[Block]:
    """A container runtime splits a long line into parts, with the other stream's lines between them."""
    waiting: dict[bytes, tuple[int, list[bytes]]] = {}
    for block in blocks:
        if not waiting and b"out P " not in block.text and b"err P " not in block.text:
            yield block
            continue
        lines, numbers = [], []
        for number, line in zip(block.numbers, block.text.split(b"\n"), strict=False):
            found = _CRI_LINE.match(line)
            if found and (found[3] == b"P" or found[2] in waiting):
                number, parts = waiting.setdefault(found[2], (number, [found[1] + b" F "]))
                parts.append(line[found.end() :])
                if found[3] == b"P" and len(parts) < _MOST_PARTS:
                    continue
                line = clean_lines(b"".join(waiting.pop(found[2])[1]))
            lines.append(line + b"\n")
            numbers.append(number)
        yield Block(b"".join(lines), numbers)
    for number, parts in waiting.values():
        yield Block(clean_lines(b"".join([*parts, b"\n"])), [number])


_MOST_PARTS = 256


def _attribute(subject: Subject, run: Run, origin: Origin) -> tuple[Run, Origin]:
    instance = f"{run.instance} {subject.section}" if subject.section else run.instance
    if not subject.workload:
        return msgspec.structs.replace(run, instance=instance), origin
    instance = instance if subject.pod else f"{instance} {subject.workload}"
    own_run = Run(run.cluster, subject.namespace or run.namespace, subject.pod, subject.container, instance)
    return own_run, Origin(subject.workload, source=origin.source)
