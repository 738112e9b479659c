"""Masks secrets and prompts, before anything is stored or classified."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import regex

from ingest.colours import strip_colours
from ingest.masking import prompts, secrets
from ingest.masking.fields import Finder, field_at, name_cue
from ingest.masking.shapes import SHAPES
from ingest.masking.values import Span, end_of_line
from ingest.matching.cues import cues_of
from ingest.matching.patience import within
from ingest.matching.sieve import Sieve, escape

MASK = "[masked]"
GIVEN_UP = b"[masked whole by whydown: a pattern of WHYDOWN_MASK could not finish]"
_MASK = MASK.encode()
_SECONDS_PER_LINE = 2.0
_SECRET_NAMES, _PROMPT_NAMES = Finder(secrets.WORDS), Finder(prompts.WORDS)
_SECRET_CUE, _PROMPT_CUE = len(SHAPES), len(SHAPES) + 1
# Counts of tokens, names of tensors and Kubernetes' identities fill logs. Judging each would take most of the time.
_EVERYDAY_VALUE = re.compile(
    rb"(?:(?<=tokens[=:])|(?<=tokens.:)) ?(?:\d{1,7}|(?i:true|false|none|null))(?=[,)}\s])"
    rb"|(?<=put:) (?:\w+, \w+|input|output): "
    rb"|(?<=system:)\w"
)
_Edit = tuple[int, int, bytes]


class Masker:
    def __init__(self, patterns: Sequence[str] = (), *, prompts: bool = True) -> None:
        """Takes the user's own patterns, which are masked whole. Raises ValueError for one that is not valid."""
        self._sieve = Sieve(_cues(with_prompts=prompts))
        self._own_sieve = Sieve(list(map(_own_cue, patterns))) if patterns else None
        self._own = list(map(regex.compile, patterns))

    def mask(self, text: bytes) -> bytes:
        """Takes whole lines of valid UTF-8, and gives the same number of lines back."""
        text = _edited(text, _edits(text, _cued_lines(text, _worth_a_look(text, self._sieve.matches(text)))))
        return _edited(text, self._own_edits(text, self._own_sieve)) if self._own_sieve else text

    def lines_given_up(self, masked: bytes) -> int:
        return masked.count(GIVEN_UP) if self._own else 0

    def _own_edits(self, text: bytes, sieve: Sieve) -> Iterator[_Edit]:
        for (start, end), cues in _cued_lines(text, sieve.matches(text)).items():
            line = text[start:end].decode()
            try:
                for cue in sorted(cues):
                    line = within(_SECONDS_PER_LINE, partial(_substitute, self._own[cue], line))
            except (TimeoutError, MemoryError):
                line = GIVEN_UP.decode()
            yield start, end, line.encode()


def _cues(*, with_prompts: bool) -> list[str]:
    names = [name_cue(secrets.WORDS, spoken=secrets.SPOKEN), *[name_cue(prompts.CUE_WORDS)] * with_prompts]
    return [*(shape.cue for shape in SHAPES), *names]


def _worth_a_look(text: bytes, matches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(cue, at) for cue, at in matches if cue < _SECRET_CUE or not _EVERYDAY_VALUE.match(text, at)]


def _cued_lines(text: bytes, matches: list[tuple[int, int]]) -> dict[Span, set[int]]:
    lines: defaultdict[Span, set[int]] = defaultdict(set)
    start = end = -1
    for cue, at in sorted(matches, key=lambda match: match[1]):
        if at - 1 > end:
            start, end = text.rfind(b"\n", 0, at - 1) + 1, end_of_line(text, at - 1)
        lines[start, end].add(cue)
    return lines


def _edits(text: bytes, lines: dict[Span, set[int]]) -> Iterator[_Edit]:
    for (start, end), cues in lines.items():
        line = text[start:end]
        if (plain := strip_colours(line)) == line:
            yield from _masks(text, _spans(text, start, end, cues))
        # Colour codes come between a name and its value, so a line that needs masking loses them.
        elif masks := list(_masks(plain, _spans(plain, 0, len(plain), cues))):
            yield start, end, _edited(plain, masks)


def _spans(text: bytes, start: int, end: int, cues: set[int]) -> Iterator[Span]:
    for cue in cues:
        if cue < len(SHAPES):
            yield from SHAPES[cue].spans(text, start, end)
            continue
        line, done = prompts.Line(text[start:end]), 0
        for name_end in (_SECRET_NAMES if cue == _SECRET_CUE else _PROMPT_NAMES).name_ends(line.text):
            if start + name_end > done and (field := field_at(text, start, start + name_end)):
                if cue == _SECRET_CUE:
                    spans = list(secrets.secret_spans(text, field, end))
                else:
                    spans = list(prompts.prompt_spans(text, field, line, end))
                done = spans[-1][1] if spans else done
                yield from spans


def _masks(text: bytes, spans: Iterable[Span]) -> Iterator[_Edit]:
    for start, end in spans:
        yield start, end, b"\n".join(part and _MASK for part in text[start:end].split(b"\n"))


def _edited(text: bytes, edits: Iterable[_Edit]) -> bytes:
    """Where edits overlap, the first one's text stands for both."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            parts += [text[done:start], new]
        else:
            parts.append((b"\n" + _MASK) * text.count(b"\n", done, end))
        done = max(done, end)
    return b"".join([*parts, text[done:]]) if parts else text


def _substitute(pattern: "regex.Pattern[str]", line: str, timeout: float) -> str:
    return pattern.sub(MASK, line, timeout=timeout)


def _own_cue(pattern: str) -> str:
    try:
        if re.compile(pattern).fullmatch(""):
            raise ValueError(f"the mask pattern {pattern!r} matches empty text")
    except re.error as error:
        raise ValueError(f"the mask pattern {pattern!r} is not a regular expression: {error}") from None
    try:
        return "|".join(map(escape, cues_of(pattern)))
    except ValueError:
        return "^."
