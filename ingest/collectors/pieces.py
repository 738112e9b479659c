"""Joins the pieces into which a container runtime cuts a long line. Only a whole line can be masked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from ingest.bounds import check_count
from ingest.chunk import Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines, encode
from ingest.collectors.stamped import stream_codes
from ingest.limits import MAX_LINE_BYTES, MAX_RECORDS

_PIECE_BYTES = 2**14
# A character that is cut in two may be lost on the way, at each end of a piece.
_LEAST_FULL_BYTES = _PIECE_BYTES - 6
_MOST_KEPT = MAX_LINE_BYTES // _PIECE_BYTES + 1


class Piece(Chunk, kw_only=True):
    """A part of one line, as Docker's log drivers send it. Its digest is that of the whole line."""

    line_id: str
    """Docker's random name for the line. It is never stored."""
    ordinal: int
    is_last: bool


def is_piece(record: Mapping[str, Any]) -> bool:
    """Text that is longer than a piece was joined by a collector, which left Docker's keys on it."""
    match record:
        case {"partial_id": str(line_id), "partial_ordinal": str(ordinal), "log": str(text)} if line_id:
            is_count = ordinal.isdecimal() and len(ordinal) < 10 and int(ordinal) > 0
            return is_count and len(text) <= _PIECE_BYTES and "\n" not in text
    return False


def read_piece(record: Mapping[str, Any], run: Run, origin: Origin, stamp: int, stream: str, received: int) -> Piece:
    text, ordinal = clean_lines(encode(record["log"])), int(record["partial_ordinal"])
    return Piece(
        run,
        origin,
        (text if ordinal <= _MOST_KEPT else b"") + b"\n",
        1,
        (stamp or received, 0),
        received,
        [stamp],
        stream_codes([stream]),
        digest=digest_of(run, encode(record["partial_id"])),
        line_id=record["partial_id"],
        ordinal=ordinal,
        # What a container writes last, with no newline, comes as a short piece that is not marked as the last.
        is_last=record.get("partial_last") == "true" or len(text) < _LEAST_FULL_BYTES,
    )


def whole_line(piece: Piece, texts: Iterable[bytes]) -> Chunk:
    """Takes any one of a line's pieces, as they share their time, and the texts of all of them in order."""
    text = clean_lines(b"".join(text.removesuffix(b"\n") for text in texts) + b"\n")
    return Chunk(
        piece.run, piece.origin, text, 1, piece.order, piece.received, piece.stamps, piece.streams, digest=piece.digest
    )


def join_pieces(chunks: list[Chunk]) -> list[Chunk]:
    """Puts each line whose pieces are all here in the place of its last. Other pieces stay as they are."""
    lines: defaultdict[bytes, dict[int, Piece]] = defaultdict(dict)
    for chunk in chunks:
        if isinstance(chunk, Piece):
            lines[chunk.digest][chunk.ordinal] = chunk
    if not lines:
        return chunks
    whole = {
        digest: whole_line(pieces[1], (pieces[ordinal].text for ordinal in sorted(pieces)))
        for digest, pieces in lines.items()
        if len(pieces) == max(pieces) and pieces[len(pieces)].is_last
    }
    return with_whole_lines(chunks, whole)


def with_whole_lines(chunks: Sequence[Chunk], whole: Mapping[bytes, Chunk]) -> list[Chunk]:
    """Takes whole lines by their digest, and puts each in the place of its pieces."""
    last = {chunk.digest: chunk for chunk in chunks if chunk.digest in whole}
    return [whole.get(chunk.digest, chunk) for chunk in chunks if last.get(chunk.digest, chunk) is chunk]


def join_cri_pieces(entries: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Joins the records that a plain CRI parser marks as partial. They have no id, so only those of one batch."""
    waiting: dict[str, tuple[int, dict[str, Any], list[str]]] = {}
    for count, (stamp, record) in enumerate(entries):
        check_count(count, MAX_RECORDS, "records")
        flag = record.get("logtag") if isinstance(record, dict) else None
        if not (flag == "P" or (flag and waiting)) or not isinstance(record.get(_cri_key(record)), str):
            yield stamp, record
            continue
        source = repr([record.get(key) for key in ("stream", "kubernetes", "file")])
        waiting.setdefault(source, (stamp, record, []))[2].append(record[_cri_key(record)])
        if flag != "P":
            yield _cri_line(*waiting.pop(source))
    yield from starmap(_cri_line, waiting.values())


def _cri_key(record: Mapping[str, Any]) -> str:
    return "log" if "log" in record else "message"


def _cri_line(stamp: int, first: dict[str, Any], texts: list[str]) -> tuple[int, dict[str, Any]]:
    return stamp, first | {_cri_key(first): "".join(texts)}
