"""Masks secrets and prompts, each line by itself, before anything is stored or classified."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import regex

from ingest.matching.cues import cues_of
from ingest.matching.sieve import Sieve, escape

MASK = "[masked]"
_SECONDS_PER_LINE = 2.0


class Redaction(NamedTuple):
    """One kind of text to mask. `cue` finds likely lines; in them `pattern` is masked, or its part after `\\K`."""

    cue: str
    pattern: str


_QUOTE = r"""\\{0,8}["']"""
_SECRET_NAME = (
    r"(?:password|passwd|passphrase|secret|token|api[_-]?keys?|access[_-]?key|secret[_-]?key|private[_-]?key"
    r"|account[_-]?key|shared[_-]?key|SharedAccessKey|[_-]pwd)"
)
# Names that only look secret: a tokenizer's special tokens, and the names of Kubernetes objects.
_NOT_SECRET = (
    r"(?<!(?:bos|eos|pad|unk|sep|cls|mask|start|end|stop|next|first|last|per|image|special|page|pull|disable)[_-]?"
    r"(?:token|secret)|(?:unexpected|invalid|unknown|bad|expired|missing|get|fetch|find|read|create|refresh|the|a|of"
    r"|to|for|account|bearer|auth|oauth|anonymous|access|rbac|sync|no) (?:token|secret))"
)
_BARE = r"[^\s\"',;&)}\]\[{(\\]"
_NOT_A_VALUE = r"(?!(?:none|null|nil|true|false|<\w+>|<set |\[masked\]|\*+)(?![\w+/=-]))"

SECRETS = [
    Redaction(r"(AKIA|ASIA)[A-Z0-9]{4}", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    Redaction(r"AIza[\w-]{8}|ya29\.", r"\bAIza[\w-]{35}|\bya29\.[\w.-]{20,}"),
    Redaction(r"hf_[a-z0-9]{12}|api_org_", r"\b(?:hf|api_org)_[A-Za-z0-9]{30,}"),
    Redaction(
        r"gh[pousr]_[a-z0-9]{8}|github_pat_|glpat-", r"\b(?:gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})"
    ),
    Redaction(r"\bsk-[\w-]{8}|nvapi-|xox[abprs]-", r"(?<![\w-])(?:sk|nvapi|xox[abprs])-(?=[\w-]*[A-Z0-9])[\w-]{20,}"),
    Redaction(r"\bwd_[\w-]{8}", r"\bwd_[\w-]{40,}"),
    Redaction(r"hooks\.slack\.com/", r"hooks\.slack\.com/\w+/\K[\w/]+"),
    Redaction(r"eyJ[\w-]{8}", r"\beyJ[\w-]{8,}+(*SKIP)\.[\w-]{8,}+\.[\w-]*"),
    Redaction(
        r"(authorization|cookie)[\\\"']{0,9} ?[:=,]",
        rf"(?i)(?:authorization|cookie)(?:{_QUOTE}, ?b?{_QUOTE}|(?:{_QUOTE})? ?[:=] ?\[?b?(?:{_QUOTE})?)"
        r"(?:(?:Bearer|Basic|Token|Digest|Negotiate|AWS4-HMAC-SHA256) +\K[^\s\"'\\]+"
        r"|\K(?=[^\s\d=]{0,64}+\S)[\w.~+/=%-]{8,}(?:; ?[\w.~+/=%-]+)*)",
    ),
    Redaction(r"bearer [\w.~+/-]{12}", r"(?i)\bBearer \K(?=[\w.~+/-]*\d)[\w.~+/-]{12,}=*"),
    Redaction(r"://[^\s/:@]*:[^\s/@]+@", r"://[^\s/:@]*:\K[^\s/]+(?=@)"),
    Redaction(
        r"(signature|[?&;6]sig|x-amz-credential|x-goog-credential)=",
        r"(?i)(?:signature|(?:[?&;]|u0026)sig|x-(?:amz|goog)-credential)=\K[\w%+/=.-]{8,}",
    ),
    Redaction(
        rf"{_SECRET_NAME}[\\\"']{{0,9}} ?[:=]",
        rf"(?i){_SECRET_NAME}{_NOT_SECRET}(?:{_QUOTE})? ?[:=] *\[?"
        rf"(?:(?P<quote>{_QUOTE})\K{_NOT_A_VALUE}(?:(?!(?P=quote)).)+(?=(?P=quote))"
        # After "name: ", a plain word that more words follow is prose.
        rf"|\K{_NOT_A_VALUE}(?!(?<=: )[a-z]+:? [\w\"'])"
        # A short value that a bracket follows is code.
        rf"(?:{_BARE}{{1,64}}+(?![^\s\"',;&)}}\]\\])|{_BARE}{{65,}}+))",
    ),
    Redaction(
        rf"--[a-z-]{{0,20}}{_SECRET_NAME}[ \"']",
        rf"(?i)--[a-z-]{{0,20}}{_SECRET_NAME}(?: |{_QUOTE}, ?{_QUOTE})"
        rf"\K(?![A-Z_]+\b(?-i:(?<=[A-Z]))|-)[^\s\"'\\]{{6,}}",
    ),
    Redaction(r"PRIVATE KEY-----", r"-----BEGIN [A-Z ]*PRIVATE KEY-----\K.+?(?=-----END|$)"),
    # A line of a PEM or OpenSSH key. Mixed case tells it from a digest.
    Redaction(
        r"[\s\"][a-z0-9+/]{64}([a-z0-9+/]{6})?(\\n|$)|^[a-z0-9+/]{64}([a-z0-9+/]{6})?$",
        r"(?<![^\s\"])(?=[^\s\"]*[a-z])(?=[^\s\"]*[A-Z])(?!/\w+/\w+/)[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?(?=\\n|$)",
    ),
]

_PROMPT_NAME = r"(?:prompt|inputs|input_text|text_input|generated_text|completion|content|text|output|outputs)"
PROMPTS = [
    Redaction(
        rf"\b{_PROMPT_NAME}[\\\"']{{0,9}}[:=] ?\[?b?[\\\"']",
        rf"(?i)(?<![\w.-]|(?:invalid|unexpected|command|unknown|standard|error) ){_PROMPT_NAME}(?:{_QUOTE})?[:=] ?\[?b?"
        r"""(?P<quote>(?P<escapes>\\{0,7})["'])\K"""
        r"(?:(?!(?P=quote))(?:(?P=escapes)\\(?P=escapes).|.))++",
    ),
    Redaction(
        r"(prompt_token_ids|output_token_ids|input_ids|output_ids)[:=] ?\[\d",
        r"(?:prompt_token_ids|output_token_ids|input_ids|output_ids)[:=] ?\[\K\d[\d, .]*",
    ),
]


class Masker:
    def __init__(self, patterns: Sequence[str] = (), *, prompts: bool = True) -> None:
        """Takes the user's own patterns, which are masked whole. Raises ValueError for one that is not valid."""
        redactions = [*SECRETS, *(PROMPTS if prompts else []), *map(_own_redaction, patterns)]
        self._patterns = [redaction.pattern for redaction in redactions]
        self._sieve = Sieve([redaction.cue for redaction in redactions])

    def mask(self, text: bytes) -> bytes:
        """Takes whole lines of valid UTF-8, and gives the same number of lines back."""
        redactions_by_line: dict[int, set[int]] = {}
        start = line_end = -1
        for redaction, end in sorted(self._sieve.matches(text), key=lambda match: match[1]):
            if end - 1 > line_end:
                start, line_end = text.rfind(b"\n", 0, end - 1) + 1, _line_end(text, end - 1)
            redactions_by_line.setdefault(start, set()).add(redaction)
        if not redactions_by_line:
            return text
        parts, done = [], 0
        for start, redactions in redactions_by_line.items():
            end = _line_end(text, start)
            parts += [text[done:start], self._mask_line(text[start:end].decode(), redactions).encode()]
            done = end
        return b"".join([*parts, text[done:]])

    def _mask_line(self, line: str, redactions: set[int]) -> str:
        for redaction in sorted(redactions):
            try:
                line = regex.sub(self._patterns[redaction], MASK, line, timeout=_SECONDS_PER_LINE)
            except (TimeoutError, MemoryError):
                return MASK
        return line


def _line_end(text: bytes, offset: int) -> int:
    end = text.find(b"\n", offset)
    return end if end >= 0 else len(text)


def _own_redaction(pattern: str) -> Redaction:
    try:
        if re.compile(pattern).fullmatch(""):
            raise ValueError(f"the mask pattern {pattern!r} matches empty text")
    except re.error as error:
        raise ValueError(f"the mask pattern {pattern!r} is not a regular expression: {error}") from None
    try:
        return Redaction("|".join(map(escape, cues_of(pattern))), pattern)
    except ValueError:
        return Redaction("^.", pattern)
