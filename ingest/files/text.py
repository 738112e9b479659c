"""Reads a plain log into chunks. `scan`, the text route and `diagnose` all come through here."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO

import msgspec

from ingest import bounds
from ingest.chunk import Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines
from ingest.dating import with_years
from ingest.errors import BadInput, TooLarge
from ingest.files import csv_exports, dumps, exports, json_files
from ingest.files.blocks import Block, evenly_cut, numbered
from ingest.files.json_stream import JsonStream
from ingest.files.newest_first import is_newest_first, oldest_first
from ingest.files.saved_files import read_utf8, whole_lines
from ingest.files.subjects import Subject, SubjectSplitter
from ingest.files.unread import Unread
from ingest.limits import MAX_LINES, MAX_RECORDS

_CRI_LINE = re.compile(rb"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (std(?:out|err))) ([PF]) ?")
_MOST_GROWTH = 2


def read_log(
    file: IO[bytes],
    run: Run,
    origin: Origin,
    received: int,
    *,
    offset: int | None = None,
    limit: int | None = None,
    note: Callable[[Unread], None] = lambda _: None,
) -> Iterator[Chunk]:
    """Reads a whole log, or the part of one that starts at `offset`. The text may name other pods than `run` does.

    With a `limit` in bytes, the other limits on a body hold too. What comes before damage is given before BadInput.
    """
    reads = read_utf8(file, limit, whole=offset is None)
    first = next(reads, b"")
    reads = chain([first], reads)
    if offset is not None:
        blocks = _plain(whole_lines(reads), received, may_turn=False)
        chunks = with_years(_chunks(blocks, run, origin, received, offset))
    elif dumps.is_dump(first):
        chunks = _dump(reads, run, origin, received, limit, note)
    else:
        chunks = _whole_log(reads, run, origin, received, limit)
    yield from _bounded(chunks, limit) if limit else chunks


def _dump(
    reads: Iterator[bytes], run: Run, origin: Origin, received: int, limit: int | None, note: Callable[[Unread], None]
) -> Iterator[Chunk]:
    for subject, texts in dumps.sections(whole_lines(reads)):
        own_run, own_origin = _attribute(subject, run, origin)
        first = next(texts)
        if not subject.pod:
            yield from _whole_log(chain([first], texts), own_run, own_origin, received, limit)
        elif not first.startswith(dumps.NO_LOG):
            blocks = numbered(chain([first], texts), subject.section + 1)
            yield from with_years(_chunks(blocks, own_run, own_origin, received, None))
        elif not first.startswith(dumps.NEVER_STARTED):
            note(
                Unread(
                    origin.source, "skipped", f"kubectl could not fetch the log of {subject.pod}/{subject.container}"
                )
            )


def _whole_log(reads: Iterator[bytes], run: Run, origin: Origin, received: int, limit: int | None) -> Iterator[Chunk]:
    form, reads = json_files.form_of(reads)
    stream = JsonStream(reads)
    if form == "objects":
        yield from json_files.read_objects(stream.items(), run.cluster, origin.source, received)
        blocks = _after_json(stream)
    elif form == "rows":
        blocks = chain(_export(json_files.read_rows(stream.items()), received, limit), _after_json(stream))
    else:
        blocks = _table_or_plain(whole_lines(reads), received, limit)
    yield from with_years(_chunks(blocks, run, origin, received, None))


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


def _bounded(chunks: Iterator[Chunk], limit: int) -> Iterator[Chunk]:
    """An export grows as it is read, since each line gets its time, and each record its columns' names."""
    lines = size = 0
    for chunk in chunks:
        lines, size = lines + chunk.count, size + len(chunk.text)
        bounds.check_count(lines, MAX_LINES, "lines")
        if size > _MOST_GROWTH * limit:
            raise TooLarge(f"the log's lines come to more than {_MOST_GROWTH * limit // 2**20} MiB; send it in parts")
        yield chunk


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
