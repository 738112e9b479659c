"""Recognises the lines that stack traces are made of, in Python, Java, Go, Rust and C++."""

import re
from functools import lru_cache
from keyword import iskeyword, issoftkeyword
from typing import Literal, NamedTuple

from classifier.records import Frame

EXCEPTION_NAME = (
    r"(?:[A-Za-z_]\w*\.)*(?:[A-Z_][\w$]*?(?:Error(?:_[A-Z]\w{1,100}+)?|Exception|Interrupt|ExceptionGroup|Rendezvous)"
    r"|(?<=\.)Error"
    # Any class from a module of exceptions is one, whatever its name.
    r"|Exception|(?:exceptions?|errors?|errorfactory|onnxruntime_pybind11_state)\.[A-Z]\w+(?=: ))"
)


Shape = Literal[
    "header",  # Traceback (most recent call last):
    "frame above",  # A frame of a stack that ends with its exception
    "frame below",  # A frame of a stack that follows its exception
    "exception",
    "caused by",
    "chain",  # Says that the next traceback follows from the last
    "leaf",  # Begins a member of an exception group
    "other",
]


class Parsed(NamedTuple):
    shape: Shape
    frame: Frame | None = None
    name: str = ""


_PYTHON_FRAME = re.compile(r'File "?(?P<file>[^"]{1,400})", line (?P<line>\d{1,9})(?:, in (?P<function>\S+))?')
_NOTEBOOK_FRAME = re.compile(r"File (?P<file>[^\s\"]{1,400}):(?P<line>\d{1,9})(?:, in (?P<function>[^\s(]+))?")
_OLD_NOTEBOOK_FRAME = re.compile(r"(?P<file>\S{1,400}\.py|<ipython-input-[\w-]+>) in (?P<function>[\w<>]+)\((?P<line>)")
_RICH_FRAME = re.compile(r"\s*│ (?P<file>\S+):(?P<line>\d{1,9}) in (?P<function>[^\s│]+)")
_FRAMES_BELOW = [
    re.compile(shape)
    for shape in (
        r'\s*File "(?P<file>[^"]+)", line (?P<line>\d{1,9}) in (?P<function>\S+)',  # faulthandler
        r"\s*at (?P<function>[\w$./<>@-]+) ?\((?P<file>[^:)]*)(?::(?P<line>\d{1,9}))?",  # Java, Node.js
        r"\s*(?P<file><[^>]+>|\S+\.py)\((?P<line>\d{1,9})\): (?P<function>\S+)",  # Triton's "At:"
        r"\s*(?P<file>\S+\.go):(?P<line>\d{1,9})(?P<function>)(?: \+0x\w+)?$",
        r"\s*at (?P<file>\S+\.rs):(?P<line>\d{1,9})(?P<function>)",
        r"\s*(?:frame #\d+:|\d+#) (?:0x\w+ )?(?P<function>[^\s(]*).*?(?P<file>[\w.+-]*)\)?(?P<line>)$",  # c10, Boost
    )
]
_HEADER = re.compile(r"Traceback \(most recent call last\)")
_CHAIN = re.compile(r"During handling of the above exception|The above exception was the direct cause")
_LEAF = re.compile(r"\s*(?:\+-)?\+-+ (\d+) -+$")
_EXCEPTION = re.compile(
    rf"\s*(?P<caused>Caused by: )?(?:Exception in thread \"[^\"]*\" )?(?P<name>{EXCEPTION_NAME})(?:\(\w+\))?(?::|\s*$)"
)
_NATIVE_EXCEPTION = re.compile(
    r"\s*(?:(?P<go>panic): |thread '[^']*' (?:\(\d+\) )?(?P<rust>panicked) at"
    r"|terminate called after throwing an instance of '(?P<cpp>[^']+)'|(?P<python>Fatal Python error): "
    r"|libc\+\+abi\S* terminating \w+ (?:to )?uncaught exception of type (?P<clang>\w+(?:::\w+)*))"
)
_ANY_CLASS = re.compile(r"(?P<name>(?:[A-Za-z_]\w*\.)+\w+|[A-Z](?=\w*[a-z])\w++)(?:\(\w+\))?(?:: |:?$)")
_EMBEDDED = re.compile(rf"(?<![\w.])(?<!raise )(?<!except )(?P<name>{EXCEPTION_NAME})(?=: |$)")
_TWO_WORDS = re.compile(r"([A-Za-z]+) ([A-Za-z]+)\b")
_OTHER = Parsed("other")


def parse(text: str) -> Parsed:
    head = text[:700]
    for pattern in _FRAMES_BELOW:
        if found := pattern.match(head):
            return Parsed("frame below", _frame(found))
    if found := _PYTHON_FRAME.search(head) or _drawn_frame(head):
        return Parsed("frame above", _frame(found))
    if found := _EXCEPTION.match(head):
        return Parsed("caused by" if found["caused"] else "exception", name=found["name"])
    if _HEADER.search(text):
        return Parsed("header")
    if found := _NATIVE_EXCEPTION.match(head):
        return Parsed("exception", name=found[found.lastgroup or 0])
    if _CHAIN.search(head):
        return Parsed("chain")
    return Parsed("leaf", name=found[1]) if (found := _LEAF.match(head)) else _OTHER


def _drawn_frame(text: str) -> re.Match[str] | None:
    """Rich and IPython print Python's frames in ways of their own."""
    return _RICH_FRAME.match(text) or _NOTEBOOK_FRAME.match(text) or _OLD_NOTEBOOK_FRAME.match(text)


def is_sentence(text: str) -> bool:
    """In Python's code, two words come in a row only if one is a keyword."""
    words = _TWO_WORDS.match(text)
    return bool(words and not any(iskeyword(word) or issoftkeyword(word) for word in words.groups()))


def is_cut_frame(text: str) -> bool:
    """The log ends in the middle of a frame's line."""
    start = text.lstrip()[:6]
    return 'File "'.startswith(start)


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


@lru_cache(maxsize=4096)
def closing_exception(text: str, *, may_be_source: bool, frame_indent: int) -> str:
    """Names the exception if the text ends a traceback though it has an unusual name, or an unknown prefix."""
    if indent_of(text) < frame_indent:
        text = text.lstrip()  # The whole traceback was indented.
    if not may_be_source and (found := _ANY_CLASS.match(text)):
        return found["name"]
    found = _EMBEDDED.search(text[:400]) if not text.startswith(("  ", "\t", "│")) else None
    return found["name"] if found and (found.end() < len(text) or "." in found["name"]) else ""


def embedded_exception(text: str) -> re.Match[str] | None:
    return _EMBEDDED.search(text[:1000])


def _frame(found: re.Match[str]) -> Frame:
    return Frame(found["file"], int(found["line"] or 0), found["function"] or "")
