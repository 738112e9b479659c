"""Gives back the lines of a message that was escaped, or flattened, into one."""

import re
from itertools import zip_longest

from classifier.lines.stacks import EXCEPTION_NAME
from classifier.lines.wrappers import progress

# Tried only from the start of a run of backslashes, or a long run would take quadratic time.
_ESCAPE = r"\\(?<!\\\\)\\*+"
_ESCAPED_NEWLINE = re.compile(rf"{_ESCAPE}(?:r\\++)?n|#012")
_ESCAPED_QUOTE = re.compile(rf"{_ESCAPE}([\"'])")
_ESCAPED_CHARACTER = re.compile(rf"{_ESCAPE}(?:u00(3c|3e|26|27|22)|t)")
# A folder such as \transformers or \numpy begins with no tab or line end.
_WINDOWS_PATH = re.compile(r"((?<![\w\\])(?:[A-Z]|(?<=[\"'])[a-z]):(\\++)(?:[\w.~$() -]{1,80}+\2(?!\\))++[\w.~$-]+)")
_BEFORE_PART = re.compile(
    r" (?=Traceback \(most recent call last\):|File \"[^\"]{1,300}\", line \d|During handling of the above exception"
    r"|The above exception was the direct cause)"
)
_BEFORE_EXCEPTION = re.compile(rf"(?<!raise)(?<!except)(?<!from)(?<!,) (?={EXCEPTION_NAME}(?:: |$))")
_BEFORE_LOG_LINE = re.compile(
    r" (?=[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ |(?:DEBUG|INFO|WARNING|ERROR)(?: \d\d-\d\d \d\d:|: )"
    r"|\[?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?(?: ?[+-]\d{4})?\]?[ |-]+(?:\[\d+\] )?\[?(?:DEBUG|INFO|WARN|ERROR|CRITICAL))"
)
_SHORTEST_LOG = 200
_MOST_LINES = 2000


def split_message(text: str) -> list[str]:
    if "\\" in text or "#012" in text:
        parts = _WINDOWS_PATH.split(text) if ":\\" in text else [text]
        text = "".join(_unescape(part) + path for part, path in zip_longest(parts[::3], parts[1::3], fillvalue=""))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = progress.unglue(text).split("\n")
    if len(text) > _SHORTEST_LOG:
        lines = [part for line in lines for part in _split_log(line)]
    if 'File "' in text:
        lines = [part for line in lines for part in _unflatten(line)]
    return lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES // 2] + lines[-_MOST_LINES // 2 :]


def _unescape(text: str) -> str:
    text = _ESCAPED_QUOTE.sub(r"\1", _ESCAPED_NEWLINE.sub("\n", text))
    return _ESCAPED_CHARACTER.sub(lambda found: chr(int(found[1], 16)) if found[1] else "\t", text)


def _split_log(line: str) -> list[str]:
    """One prefix inside a line may be a quotation; several are a log that lost its line ends."""
    parts = _BEFORE_LOG_LINE.split(line)
    return parts if len(parts) > 2 else [line]


def _unflatten(line: str) -> list[str]:
    frames = line.count('File "')
    if frames < 2 and not (frames and ("most recent call last" in line or "Error: " in line)):
        return [line]
    lines = []
    for part in _BEFORE_PART.split(line):
        lines += _BEFORE_EXCEPTION.split(part.rstrip(), maxsplit=1) if part.startswith('File "') else [part]
    return lines
