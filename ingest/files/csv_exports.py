"""Finds the header of a CSV export, however a console or a spreadsheet saved it, and reads the rows below."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ingest import timestamps
from ingest.files.exports import Row, is_level_field, is_message_field, is_time_field
from ingest.limits import MAX_LINE_BYTES

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_HEAD_BYTES = 2**14
_NOT_IN_A_HEADER = re.compile(r"[{:\r]")
_SAYS_NOTHING = re.compile(r'"?sep=.*|[\s",;|]*')

csv.field_size_limit(2 * MAX_LINE_BYTES)


class Header(NamedTuple):
    lines_above: int
    delimiter: str
    names: list[str]
    padded: bool
    """A space follows each delimiter."""


def find_header(start: bytes) -> Header | None:
    lines = start[:_HEAD_BYTES].decode(errors="ignore").replace("\r\n", "\n").split("\n")[:_MOST_TITLE_LINES]
    has_title = False
    for index, line in enumerate(lines):
        for delimiter in "" if _NOT_IN_A_HEADER.search(line) else _DELIMITERS:
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if _is_header(names, has_title=has_title):
                return Header(index, delimiter, names, line.count(f"{delimiter} ") >= max(1, len(names) - 1))
        has_title = has_title or not _SAYS_NOTHING.fullmatch(line)
    return None


def read_rows(texts: Iterable[bytes], header: Header, near: int) -> Iterator[Row]:
    """Takes blocks of whole lines. What is no row, such as a title or a stack that was not quoted, stays a line."""
    lines = (line for text in texts for line in io.StringIO(text.decode(), newline="\n"))
    for number, line in enumerate(islice(lines, header.lines_above), 1):
        if not _SAYS_NOTHING.fullmatch(line.strip()):
            yield Row(number, {"log": line})
    next(lines, None)
    names, number, dated = header.names, header.lines_above + 2, False
    message = next(index for index, name in enumerate(names) if is_message_field(name))
    time = next((index for index, name in enumerate(names[:message]) if is_time_field(name)), None)
    for cells, source in _records(lines, header):
        is_row = len(cells) > message
        if is_row and time is not None and cells[time]:
            has_time = bool(timestamps.from_value(cells[time].strip(), near))
            is_row, dated = has_time or not dated, dated or has_time
        if is_row and any(cells) and cells != names:
            # A last column that was not quoted holds the rest of the line.
            cells[len(names) - 1 :] = [(header.delimiter + " " * header.padded).join(cells[len(names) - 1 :])]
            yield Row(number, dict(zip(names, cells, strict=False)))
        elif cells != names and not _SAYS_NOTHING.fullmatch(source):
            yield Row(number, {"log": source})
        number += source.count("\n")


def _is_header(names: list[str], *, has_title: bool) -> bool:
    """Below other text it takes a second known column, as a line of a plain log may well hold `, message`."""
    if not any(map(is_message_field, names)):
        return False
    if has_title:
        return any(is_time_field(name) or is_level_field(name) for name in names)
    return len(names) > 1 or names[0].lower().lstrip("@") == "message"


def _records(lines: Iterator[str], header: Header) -> Iterator[tuple[list[str], str]]:
    """Gives each record's cells, which are none if it is not CSV, and the text that they were read from."""
    source = io.StringIO(newline="\n")

    def noted() -> Iterator[str]:
        for line in lines:
            source.write(line)
            if source.tell() > 2 * MAX_LINE_BYTES:
                raise csv.Error("a quote is never closed")
            yield line

    while True:
        try:
            for cells in csv.reader(noted(), delimiter=header.delimiter, skipinitialspace=header.padded):
                yield cells, source.getvalue()
                source = io.StringIO(newline="\n")
            return
        except csv.Error:
            yield [], source.getvalue()
            source = io.StringIO(newline="\n")
