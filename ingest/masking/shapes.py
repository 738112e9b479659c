"""Finds the secrets that need no name: by how they start, or by their place in a URL or a command."""

import re
from collections.abc import Callable, Iterator
from importlib import resources
from typing import NamedTuple

from ingest.masking import looks
from ingest.masking.values import Span


def _is_given(value: bytes) -> bool:
    return not looks.is_stand_in(value)


def _is_no_identifier(token: bytes) -> bool:
    """Tells a token from `sk-learn-pipeline-for-the-tests`."""
    return looks.is_random(token) or bool(re.search(rb"[A-Za-z0-9]{20}", token) and not token.islower())


def _is_key_material(line: bytes) -> bool:
    """Mixed case tells it from a digest."""
    return not (line.islower() or line.isupper() or line.isdigit() or re.match(rb"/\w+/\w+/", line))


def _is_long_and_random(value: bytes) -> bool:
    return len(re.findall(rb"\d+", value)) >= 3 and not (value.islower() or value.isupper()) and looks.is_random(value)


class Shape(NamedTuple):
    """`cue` finds likely lines. In them, the group of `pattern` is masked if it `is_secret`.

    No pattern may take more than linear time: nothing stops one, so that no result depends on the load.
    """

    cue: str
    pattern: str
    is_secret: Callable[[bytes], bool] = _is_given

    def spans(self, text: bytes, start: int, end: int) -> Iterator[Span]:
        matches = re.compile(self.pattern.encode(), re.MULTILINE).finditer(text, start, end)
        return (found.span(1) for found in matches if found[1] and self.is_secret(found[1]))


# A token starts a word, or follows an escape such as \n, \u0022 or %20.
_APART = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u00..)|(?<=%..))"
_ARGUMENT = r"""[^\s"'\\]++"""
_QUOTE = r"""(?:\\{0,7}["'])"""
_WITHIN_COMMAND = r"[^\n|;]{0,200}?"


def _token_shapes() -> Iterator[Shape]:
    for row in resources.files(__package__).joinpath("token_shapes.txt").read_text("utf-8").splitlines():
        if row and not row.startswith("#"):
            _issuer, start, signs, least = row.split()
            alphabet = f"[A-Za-z0-9{signs.replace('none', '')}]"
            apart = _APART if start[0].isalpha() else ""
            pattern = f"{apart}((?:{start}){alphabet}{{{least},}}+)"
            yield Shape(f"(?:{start}){alphabet}{{10}}", pattern, _is_no_identifier)


SHAPES = [
    *_token_shapes(),
    Shape(r"eyJ[\w-]{8}", r"(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]*+)|eyJ[\w-]*+"),
    Shape(r"bearer(?: |%20)[\w.~+/-]{12}", r"(?i)Bearer(?: |%20)([\w.~+/-]{12,}+=*)", looks.is_password),
    Shape(r"hooks\.slack\.com/|/api/webhooks/|/webhookb2/", r"(?:slack\.com/\w+|/api/webhooks|/webhookb2)/([\w/@-]++)"),
    Shape(
        r"://[^\s/:@]*:[^\s@]+@",
        r"""://[^\s/:@"]{0,200}+:(?!\d{1,5}[/?\s"',])([^\s"@]{1,200}+(?:@[^\s/"@]{0,99}+(?=@))*)@""",
    ),
    Shape(r"://\w{16}[\w-]*@", r"://([\w-]{16,200}+)@", looks.is_random),
    Shape(r"@tcp\(", r"\w:([^\s:@]{1,200}+)@tcp\("),
    Shape(r"x-(?:amz|goog)-credential=", r"(?i)x-(?:amz|goog)-credential=([\w%+/=.-]{8,}+)"),
    Shape(
        r" (?:-u|--user|--proxy-user)[ =][^\s:]*:",
        rf" (?:-u|--user|--proxy-user)[ =]{_QUOTE}?[^\s:\d][^\s:]{{0,99}}+:({_ARGUMENT})",
    ),
    Shape(
        r"login [^\n]*-p |sshpass -p|mysql\w* [^\n]*-p|redis-cli [^\n]*-a ",
        rf"(?:login {_WITHIN_COMMAND}(?<= )-p |sshpass -p ?|mysql\w* {_WITHIN_COMMAND}(?<= )-p"
        rf"|redis-cli {_WITHIN_COMMAND}-a ){_QUOTE}?({_ARGUMENT})",
    ),
    Shape(r"login [\w.-]{20}", r"login ([\w.-]{20,}+)", looks.is_random),
    Shape(
        r"(?:identified by|password) '",
        r"(?:IDENTIFIED BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD|with password) '([^'\n]{1,200})'",
    ),
    Shape(r"auth\(", rf"""Auth\({_QUOTE}[^"'\n]{{0,99}}+["'], ?{_QUOTE}([^"'\\\n]{{1,200}})"""),
    Shape(
        r"PRIVATE KEY( BLOCK)?-----",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[^-\n\"]++|-(?!----END))++)",
    ),
    # A line of a PEM or OpenSSH key.
    Shape(
        r"[\s\"][a-z0-9+/]{64}([a-z0-9+/]{6})?(\\n|$)|^[a-z0-9+/]{64}([a-z0-9+/]{6})?$",
        r"(?<![^\s\"])([A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?)(?=\\n|$)",
        _is_key_material,
    ),
    # A value whose name was on the line before, which may have come in another batch.
    Shape(
        r"  value: [^\s]{16}|^ +\"[\w+/=-]{20,}\",?$",
        r"""^ ++(?:value: "?|")([\w+/=-]{16,}+)"?,?$""",
        _is_long_and_random,
    ),
]
