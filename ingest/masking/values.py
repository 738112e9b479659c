"""Reads a value as programs write one: bare or quoted, escaped any number of times, wrapped, or in a list."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ingest.masking.fields import Field, Tie

REACH = 2**12
"""How many bytes past its line a value may go on."""
Span = tuple[int, int]
_HEAD_BYTES = 256
_MOST_KEPT_ITEMS = 64
_QUOTE = re.compile(rb"""(?:[bur]{1,2})?(\\{0,7})("{3}|'{3}|["'`])""")
# A bracket, or a type around its content: `[`, `Some(`, `[]string{`, `Optional[`. A call of a function is code.
_OPENER = rb"(?:(?:\[\]\w+\{|(?:[A-Z]\w{0,30}|tensor|array)?[(\[])(?:\s|\\n){0,80}+)"
_OPENERS = re.compile(_OPENER + rb"{1,4}+")
_NEXT_ITEM = re.compile(rb"[)\]]{0,3},?(?:\s|\\n){0,80}+" + _OPENER + rb"{0,3}+")
_NEXT_LINE = re.compile(rb"(?:[|>][+-]?)?\n[ \t]++(?:- )?(?![\w.-]{1,80}:\s)")
_NEXT_ARGUMENT = re.compile(rb"(?: |,)(?=[^\s-])")
# It ends at a space, an escape, a closing quote, or where the next pair starts.
_BARE = re.compile(rb"""(?:[^\s"'`\\&;,<]++|["'`](?=\w)|\\(?![nrt"'u\\])|[&;,](?![\w.-]{1,40}[=:]|["'])|<(?!/))++""")
_TAGGED = re.compile(rb"(?:[^<\n\]]|\](?!\]>))++")
_NUMBERS = re.compile(rb"\d[\d, .]*+")
_LOG_RECORD = re.compile(
    rb"\n\W{0,2}(?:\d{4}[-/]\d\d|\d\d:\d\d:|[IWEF]\d{4} |(?:INFO|DEBUG|WARN(?:ING)?|ERROR)\b|time=)"
)


class Value(NamedTuple):
    head: bytes
    """Its start, which is enough to judge it by."""
    is_quoted: bool
    is_later_item: bool
    after: bytes
    """What follows a bare value on its line."""


Judge = Callable[[Value], bool]


def spans_of(text: bytes, field: Field, line_end: int, is_private: Judge) -> Iterator[Span]:
    """Gives the place of the field's value, or of each of its items, that `is_private`."""
    at = field.at
    if field.tie is Tie.TAG:
        if (found := _TAGGED.match(text, at)) and is_private(Value(found[0][:_HEAD_BYTES], True, False, b"")):
            yield found.span()
        return
    if field.tie is Tie.COLON and (below := _NEXT_LINE.match(text, at)):
        at = below.end()
    openers = _OPENERS.match(text, at)
    at = openers.end() if openers else at
    if _QUOTE.match(text, at):
        is_list = bool(openers) or (field.is_flag and field.tie is Tie.COMMA)
        yield from _quoted_spans(text, at, line_end, is_private, is_list=is_list)
    elif not openers or openers[0] == b"[":
        yield from _bare_spans(text, at, is_private, is_list=bool(openers) or field.is_flag)


def end_of_line(text: bytes, at: int) -> int:
    end = text.find(b"\n", at)
    return end if end >= 0 else len(text)


def numbers_at(text: bytes, at: int) -> Span | None:
    """Gives the place of a list of numbers."""
    found = (openers := _OPENERS.match(text, at)) and _NUMBERS.match(text, openers.end())
    return found.span() if found else None


def _bare_spans(text: bytes, at: int, is_private: Judge, *, is_list: bool) -> Iterator[Span]:
    is_later = False
    while found := _BARE.match(text, at, at + _HEAD_BYTES):
        head = found[0].rstrip(b".,;:)]}")
        end = at + len(head)
        is_long = len(found[0]) == _HEAD_BYTES
        if not head or not (is_private(Value(head, False, is_later, text[end : end + 32].partition(b"\n")[0]))):
            return
        end = (_BARE.match(text, at) or found).end() if is_long else end
        yield at, end
        if not is_list or not (gap := _NEXT_ARGUMENT.match(text, end + text.startswith(b", ", end))):
            return
        at, is_later = gap.end(), True


def _quoted_spans(text: bytes, at: int, line_end: int, is_private: Judge, *, is_list: bool) -> Iterator[Span]:
    kept, is_later = 0, False
    while kept < _MOST_KEPT_ITEMS and (quote := _QUOTE.match(text, at)):
        start, content = quote.end(), _content(*quote.groups())
        if start > line_end:
            line_end = end_of_line(text, start)
        head = content.match(text, start, min(line_end, start + _HEAD_BYTES))
        assert head
        if is_later and head[0].startswith(b"--"):
            return
        if is_private(Value(head[0], True, is_later, b"")):
            end = _end_of_quoted(text, start, line_end, content, quote[1] + quote[2])
            yield start, end
        else:
            end, kept = head.end(), kept + 1
        closer = quote[1] + quote[2]
        if not (is_list and text.startswith(closer, end) and (gap := _NEXT_ITEM.match(text, end + len(closer)))):
            return
        at, is_later = gap.end(), True


def _end_of_quoted(text: bytes, start: int, line_end: int, content: re.Pattern[bytes], closer: bytes) -> int:
    """A quote that its line leaves open may have been cut short, so it takes later lines only if they close it."""
    end = _match_end(content, text, start, line_end)
    if end < line_end:
        return end
    limit = min(len(text), line_end + REACH)
    if record := _LOG_RECORD.search(text, line_end, limit):
        limit = record.start()
    end = _match_end(content, text, line_end, limit)
    is_closed = text.startswith(closer, end) and not re.search(rb"\W" + re.escape(closer) + rb"\w", text[line_end:end])
    return end if is_closed else line_end


def _match_end(content: re.Pattern[bytes], text: bytes, start: int, end: int) -> int:
    found = content.match(text, start, end)
    return found.end() if found else start


@cache
def _content(escapes: bytes, quote: bytes) -> re.Pattern[bytes]:
    """Matches up to the closing quote. Each time that text is escaped again, its backslashes double.

    A quote that a letter follows closes nothing: it is an apostrophe, in text that nobody escaped.
    """
    mark = re.escape(quote[:1])
    backslash = re.escape(escapes + b"\\")
    if len(quote) == 3:
        return re.compile(rb"(?:(?!%b).)*+" % re.escape(escapes + quote), re.DOTALL)
    if quote == b"'":
        # JSON escapes no single quote, so their backslashes do not say how deep they are.
        return re.compile(rb"(?:[^'\\]++|(?!%b'(?!\w))(?:\\++'?|'))*+" % re.escape(escapes))
    escaped = rb"%b(?:%b|%b%b)" % (backslash, backslash, re.escape(escapes), mark)
    return re.compile(rb"(?:[^%b\\]++|%b|\\++(?!%b)|%b%b(?=\w))*+" % (mark, escaped, mark, re.escape(escapes), mark))
