"""Says whether a named value is a prompt or a completion, and not a tensor's name or the log's own message."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from ingest.masking import looks
from ingest.masking.fields import Field, Tie
from ingest.masking.values import Span, Value, numbers_at, spans_of

_SURE = "prompt|completion|question|answer|instruction|transcript|transcription|reasoning|thinking|utterance"
_VAGUE = "input|output|text|content|query|queries|response|document|sentence|passage|system|message"
WORDS = f"{_SURE}|{_VAGUE}|token(?=_ids)"
CUE_WORDS = f"{_SURE}|{_VAGUE.removesuffix('|message')}|(?:user|assistant|chat)_?message|messages|token_ids"
_SURE_WORDS = {*_SURE.split("|")}
_VAGUE_WORDS = {*_VAGUE.split("|")}
_OF_A_MODEL = {"generated", "user", "assistant", "chat", "input", "output", "prompt", "reasoning", "text", "query"}
_OF_A_PROGRAM = re.compile(
    rb"(?i)(?:invalid|unexpected|expected|command|unknown|standard|error|missing|required|file|operating|std(?:err|out)"
    rb"|status|help|log|exception|response|resp)[ _.]\Z"
)
_LEVEL = re.compile(rb"""(?i)\b(?:level|levelname|severity|lvl)\\*["']?[:=]""")
_MESSAGE = re.compile(rb"""(?i)\b(?:msg|message|event|role)\\*["']?[:=]""")
_LOGURU = re.compile(rb'", "record": \{')
_FIRST_OBJECT = re.compile(rb"[^{\[]*+\{[^{\[]*+")
_ONE_NAME = re.compile(rb"[\w./:<>|\[\]-]{0,80}")
_STRUCTURED = re.compile(rb"""\{\\*["']|\[\{|<[?!hH]|(?:SELECT|INSERT|UPDATE|DELETE|WITH|CREATE) """)
_SENTENCE = re.compile(rb"[A-Za-z][A-Za-z']*+[,:]? [\w']++,? \w|[\x80-\xff]|<\|")
_MESSAGE_START = re.compile(rb"(?:[:\]|-]|INFO|DEBUG|[Uu]ser|[Mm]odel|[Gg]enerated|[Rr]eceived) \Z")
_REST = re.compile(rb"""(?:[^"\\\n]++|\\.|"(?![,}]))*+""")


class Line:
    def __init__(self, text: bytes) -> None:
        self.text = text

    @cached_property
    def lacks_a_message(self) -> bool:
        """Says whether it is a structured record whose own message may be under `text` or `content`."""
        return not _MESSAGE.search(self.text) or (self.text.startswith(b'{"text"') and bool(_LOGURU.search(self.text)))

    @cached_property
    def has_level(self) -> bool:
        return bool(_LEVEL.search(self.text))


def prompt_spans(text: bytes, field: Field, line: Line, line_end: int) -> Iterator[Span]:
    if field.tie in (Tie.SPACE, Tie.COMMA, Tie.PAIR):
        return
    word = field.words[-1] if field.words[-1] in _VAGUE_WORDS else field.words[-1].removesuffix("s")
    if field.name.lower().endswith(b"ids") or word == "prompt":
        yield from filter(None, [numbers_at(text, field.at)])
    is_sure = word in _SURE_WORDS or (word in _VAGUE_WORDS and bool(_OF_A_MODEL.intersection(field.words[-2:-1])))
    if not is_sure and not _may_be_prompt(field, word):
        return
    if field.tie is not Tie.TAG and _SENTENCE.match(text, field.at, line_end):
        if _is_unquoted_prompt(field, word, is_sure, text[field.at : min(line_end, field.at + 80)]):
            yield field.at, _match_end(text, field.at, line_end)
    else:
        yield from spans_of(text, field, line_end, partial(_is_prompt, field, word, line, is_sure))


def _may_be_prompt(field: Field, word: str) -> bool:
    if word == "message":
        return field.name == b"messages"
    up_to_word = field.before[-16:] + field.name[: field.name.lower().rfind(word.encode())]
    return word in _VAGUE_WORDS and not _OF_A_PROGRAM.search(up_to_word)


def _is_prompt(field: Field, word: str, line: Line, is_sure: bool, value: Value) -> bool:
    text = value.head
    if not value.is_quoted or not text or text == b"[masked]":
        return False
    if is_sure:
        return True
    if _STRUCTURED.match(text):
        return False  # Its own names say what is in it.
    if word in ("text", "content") and _is_own_message(field, line, text):
        return False
    if word == "response" and looks.tells_of_error(text[:60]):
        return False
    is_chat = word == "content" and not line.lacks_a_message
    return is_chat or not _ONE_NAME.fullmatch(text) or looks.is_random(text)


def _is_own_message(field: Field, line: Line, text: bytes) -> bool:
    """Some loggers call their message `text` or `content`. A request's body may too, but has no level."""
    if not line.lacks_a_message or re.search(rb"[{\[].*[{\[]|(?:body|request|payload)\W*\{", field.before):
        return False
    return line.has_level or (line.text.startswith(b"{") and looks.tells_of_error(text))


def _is_unquoted_prompt(field: Field, word: str, is_sure: bool, start: bytes) -> bool:
    """In `Failed to process prompt: CUDA out of memory`, what follows is why it failed."""
    if is_sure:
        return not (looks.tells_of_error(field.before) and looks.tells_of_error(start))
    opens_message = field.tie is Tie.COLON and field.name.isalpha() and _MESSAGE_START.search(field.before)
    return bool(opens_message) and word not in ("system", "message") and not looks.tells_of_error(start)


def _match_end(text: bytes, at: int, line_end: int) -> int:
    """Unquoted text takes the rest of its line, or of the JSON string that holds it."""
    found = _REST.match(text, at, line_end)
    return found.end() if found else line_end
