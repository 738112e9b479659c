"""Says whether a named value is a secret. The less its name says, the more it must look like one."""

import re
from collections.abc import Iterator
from functools import partial

from ingest.masking import looks
from ingest.masking.fields import Field, Tie
from ingest.masking.values import Span, Value, spans_of

WORDS = (
    "password|passwd|passphrase|passcode|pass|pwd|pw|secret|token|key|credential|creds|auth|authorization|cookie"
    "|signature|sig|session|sessionid|bearer|jwt|pat|salt"
)
SPOKEN = "password|passwd|passphrase|secret|token|key"
_PASSWORDS = {"password", "passwd", "passphrase", "passcode", "pgpassword"}
_SHORT_FOR_PASSWORD = {"pass", "pwd", "pw"}
# Before `key`, `token` or `secret`, these words leave no doubt.
_CREDENTIAL = re.compile(
    r"(?:api|access|secret|private|account|shared|auth|master|encryption|signing|license|licence|subscription|client"
    r"|app|admin|hf|hub|refresh|security|bearer|session|bot|vault|github|gitlab|jwt|oauth|webhook)(?:key|token|secret)"
)
# And these make it the name of something else.
_HARMLESS = re.compile(
    r"(?:cache|partition|routing|primary|public|idempotency|object|sort|foreign|hash|request|lock|row|shard|model|s|group"
    r"|dedup|message|trace|task|job|host|label|topology)key"
    r"|(?:bos|eos|pad|unk|sep|cls|mask|start|end|stop|next|first|last|per|image|special|page|continuation|resume)token"
    r"|(?:pull|disable|existing|tls)secret|(?:forward|backward|first|second|by|com|sur)pass|(?:model|function)signature"
)
_HEADERS = {"authorization", "cookie"}
_SCHEME = re.compile(rb"(?i)(?:bearer|basic|token|digest|negotiate|api-?key|key|splunk|AWS4-HMAC-SHA256) ++")
_COOKIES = re.compile(rb"""[\w.-]{1,80}=[^\s"'\\;]*+(?:; ?[\w.-]{1,80}=[^\s"'\\;]*+)*+""")
_HEADER_OPENING = re.compile(rb"""\[?b?(?:\\{0,7}["'])?""")
_CODE = re.compile(rb"[A-Za-z_][\w.]*+[(\[].*|(?:self|args|os|cfg|config|settings|req|request)\.[\w.]+|await|not|new")
_NAMES_A_SECRET = re.compile(rb"(?i)[a-z_.]*(?:token|key|secret|pass(?:word|wd)?|pwd?|cred\w*)")
_MORE_WORDS = re.compile(rb":? [A-Za-z\"'/(]\S*+(?<![=:])(?: |\Z)")
# A name that ends in an id, as that of a shared memory region.
_WORDS_FIRST = re.compile(rb"(?:[a-z]{3,12}[_-]){3}")
_KUBERNETES_NAME = re.compile(rb"[a-z0-9]{1,15}(?:[.-][a-z0-9]{1,15})+")


def secret_spans(text: bytes, field: Field, line_end: int) -> Iterator[Span]:
    word = field.words[-1].removesuffix("s") if field.words[-1] not in ("pass", "creds") else field.words[-1]
    ending = "".join([*field.words[-2:-1], word])
    if _HARMLESS.fullmatch(ending) or _HARMLESS.fullmatch(word):
        return
    if word in _HEADERS and field.tie is not Tie.SPACE:
        opening = _HEADER_OPENING.match(text, field.at)
        at = opening.end() if opening else field.at
        if cookies := word == "cookie" and _COOKIES.match(text, at):
            yield cookies.span()
            return
        if scheme := _SCHEME.match(text, at):
            yield from spans_of(text, field._replace(at=scheme.end()), line_end, _follows_scheme)
            return
    yield from spans_of(text, field, line_end, partial(_is_secret, field, word, _is_sure(field, word, ending)))


def _follows_scheme(value: Value) -> bool:
    return not looks.is_stand_in(value.head) and not _starts_a_sentence(value)


def _is_sure(field: Field, word: str, ending: str) -> bool:
    """Says whether the name alone makes its value a secret."""
    if field.is_prose or (field.tie is Tie.COMMA and not field.is_flag):
        return False
    if word.endswith(tuple(_PASSWORDS)) or _CREDENTIAL.fullmatch(ending) or _CREDENTIAL.fullmatch(word):
        return True
    if word in _SHORT_FOR_PASSWORD:
        return len(field.words) > 1 or field.before.endswith((b";", b'"', b"'", b"&"))
    return word in ("token", "secret") and (field.is_variable or field.is_flag)


def _is_secret(field: Field, word: str, is_sure: bool, value: Value) -> bool:
    text = value.head
    is_count = word == "token" and text.isdigit() and len(text) < 8
    if is_count or looks.is_stand_in(text):
        return False
    if not value.is_quoted and _is_code(field, value):
        return False
    if is_sure and (value.is_quoted or not value.is_later_item):
        is_password = word.endswith(tuple(_PASSWORDS))
        return (is_password and value.is_quoted) or not (looks.is_place(text) or _starts_a_sentence(value))
    if field.tie is Tie.SPACE and _KUBERNETES_NAME.fullmatch(text) and len(text) != 36:
        return False
    if is_sure or word.endswith(tuple(_PASSWORDS)):
        return looks.is_password(text) or (value.is_quoted and field.tie is Tie.COLON)
    if word in ("token", "secret", "auth", "credential", "creds", *_HEADERS) and field.tie is not Tie.SPACE:
        return (looks.is_password(text) and len(text) >= 7 and not _KUBERNETES_NAME.fullmatch(text)) or _is_random(
            text, 12
        )
    if field.is_prose and _WORDS_FIRST.match(text):
        return False
    return _is_random(text, 12 if len(field.words) > 1 or word in ("sig", "signature") else 16)


def _is_random(text: bytes, least: int) -> bool:
    return len(text) >= least and b" " not in text and looks.is_random(text)


def _is_code(field: Field, value: Value) -> bool:
    """A traceback shows source lines, where a value is a variable or a call."""
    if looks.is_random(value.head.partition(b"(")[0].partition(b"[")[0]):
        return False
    if _CODE.fullmatch(value.head):
        return True
    is_argument = value.after.startswith((b",", b")")) or field.tie is Tie.SPACED_EQUALS
    is_usage = field.is_flag and value.head.isupper() and value.head.replace(b"_", b"").isalpha()
    return is_usage or (is_argument and bool(_NAMES_A_SECRET.fullmatch(value.head)))


def _starts_a_sentence(value: Value) -> bool:
    is_word = value.head.isalpha() or value.head.isdigit()
    return not value.is_quoted and is_word and not looks.is_random(value.head) and bool(_MORE_WORDS.match(value.after))
