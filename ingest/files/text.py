"""Reads a plain log into chunks. `scan`, the text route and `diagnose` all come through here."""

import re
from collections.abc import Generator, Iterator
from itertools import chain
from typing import IO

import msgspec

from ingest import bounds
from ingest.chunk import Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines
from ingest.dating import with_years
from ingest.errors import BadInput, TooLarge
from ingest.files import csv_exports, exports, json_files
from ingest.files.blocks import Block, evenly_cut, numbered
from ingest.files.json_stream import JsonStream
from ingest.files.newest_first import is_newest_first, oldest_first
from ingest.files.saved_files import read_utf8, whole_lines
from ingest.files.subjects import Subject, SubjectSplitter
from ingest.limits import MAX_LINES, MAX_RECORDS

_CRI_LINE = re.compile(rb"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (std(?:out|err))) ([PF]) ?")
_MOST_GROWTH = 2


def read_log(
    file: IO[bytes], run: Run, origin: Origin, received: int, *, offset: int | None = None, limit: int | None = None
) -> Iterator[Chunk]:
    """Reads a whole log, or the part of one that starts at `offset`. The text may name other pods than `run` does.

    With a `limit` in bytes, the other limits on a body hold too. What comes before damage is given before BadInput.
    """
    reads = read_utf8(file, limit, whole=offset is None)
    if offset is None:
        blocks = yield from _whole_log(reads, run, origin, received, limit)
    else:
        blocks = _plain(whole_lines(reads), received, may_turn=False)
    yield from with_years(_chunks(_bounded(blocks, limit), run, origin, received, offset))


def _whole_log(
    reads: Iterator[bytes], run: Run, origin: Origin, received: int, limit: int | None
) -> Generator[Chunk, None, Iterator[Block]]:
    """Yields the statements of the Kubernetes objects that the file starts with, and returns its lines."""
    form, reads = json_files.form_of(reads)
    if not form:
        return _table_or_plain(whole_lines(reads), received, limit)
    stream = JsonStream(reads)
    if form == "objects":
        yield from json_files.read_objects(stream.items(), run.cluster, origin.source, received)
        return _after_json(stream)
    return chain(_export(json_files.read_rows(stream.items()), received, limit), _after_json(stream))


def _after_json(stream: JsonStream) -> Iterator[Block]:
    yield from numbered(whole_lines(stream.rest()), stream.line)
    if stream.damage:
        raise BadInput(stream.damage)


def _table_or_plain(texts: Iterator[bytes], near: int, limit: int | None) -> Iterator[Block]:
    first = next(texts, b"")
    texts = chain([first], texts)
    if header := csv_exports.find_header(first):
        return _export(csv_exports.read_rows(texts, header, near), near, limit)
    return _plain(texts, near, may_turn=True)


def _plain(texts: Iterator[bytes], near: int, *, may_turn: bool) -> Iterator[Block]:
    first = next(texts, b"")
    blocks = numbered(chain([first], texts))
    if may_turn and is_newest_first(first, near):
        blocks = evenly_cut(oldest_first(blocks, near))
    return _join_partial_lines(blocks) if _CRI_LINE.match(first) else blocks


def _export(rows: Iterator[exports.Row], near: int, limit: int | None) -> Iterator[Block]:
    def counted() -> Iterator[exports.Row]:
        for count, row in enumerate(rows, 1):
            bounds.check_count(count, MAX_RECORDS, "records")
            yield row

    return evenly_cut(exports.restore(counted() if limit else rows, near))


def _bounded(blocks: Iterator[Block], limit: int | None) -> Iterator[Block]:
    """An export grows as it is read, since each line gets its time, and each record its columns' names."""
    lines = size = 0
    for block in blocks:
        lines, size = lines + len(block.numbers), size + len(block.text)
        if limit:
            bounds.check_count(lines, MAX_LINES, "lines")
            if size > _MOST_GROWTH * limit:
                raise TooLarge(
                    f"the log's lines come to more than {_MOST_GROWTH * limit // 2**20} MiB; send it in parts"
                )
        yield block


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
