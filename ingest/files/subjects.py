"""Finds out whose lines a pasted log holds: it may be a terminal's history, or the output of many pods."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from ingest.colours import strip_colours
from ingest.files.blocks import Block
from ingest.limits import MAX_NAME_CHARS
from ingest.matching.sieve import Sieve
from ingest.naming.workloads import workload_of_name


class Subject(NamedTuple):
    """The workload, pod and container that the text names for a line. A field is empty if it is not named."""

    workload: str = ""
    namespace: str = ""
    pod: str = ""
    container: str = ""
    section: int = 0
    """The number of the line that began this command's output."""


PROMPT = re.compile(
    r"^(?:\(\S+\) )?(?:\[?[\w.-]+@[\w.-]+[: ][^$#%\n]{0,120}[$#%] ?|PS [^>\n]{1,120}> |[$❯➜] +(?:\S+ +)?(?=kubectl )"
    r"|[$❯] |[#%>] (?=kubectl |docker ))(?P<command>.*)"
)
_LOGS_COMMAND = re.compile(r"\b(?:kubectl|oc|k|docker|podman)\b.*?\slogs\s(?P<arguments>[^|>;&]*)")
_NAMESPACE_OPTION = re.compile(r"\s(?:-n|--namespace)[ =]?([a-z0-9-]+)")
_CONTAINER_OPTION = re.compile(r"\s(?:-c|--container)[ =]([a-z0-9-]+)")
_VALUED_OPTION = re.compile(r"(?:^|\s)(?:-[ncl]|--(?:namespace|container|tail|since|since-time|context|selector)) +\S+")
_DESCRIBED = re.compile(r"Name: +([a-z0-9][a-z0-9.-]{0,252})\s*\nNamespace: +([a-z0-9-]{1,63})")
_NAME = r"[a-z0-9][a-z0-9.-]{0,252}"
_LINE_SUBJECTS = [
    re.compile(shape)
    for shape in (
        rf"\[pod/(?P<pod>{_NAME})/(?P<container>[a-z0-9-]{{1,63}})\] ",
        r"(?P<service>(?!(?:info|debug|warn|warning|error)\b)[a-z][a-z0-9_.-]{0,100}?)(?:[-_]\d+)? +\| ?",
        r"(?P<service>[a-z][a-z0-9_.-]{0,100}?)(?:[-_]\d+)? exited with code \d",
        rf"(?:(?P<namespace>[a-z][a-z0-9-]{{0,62}}) +)?(?:[\d<]\S* +(?:\(x[^)]*\) +)?)(?:Warning|Normal) +\w+ +"
        rf"(?:[Pp]od/(?P<pod>{_NAME})|(?:[Rr]eplica[Ss]et|[Jj]ob)/(?P<owned>{_NAME})|\w+/(?P<service>{_NAME})) ",
        rf"(?:(?P<namespace>[a-z][a-z0-9-]{{0,62}}) +)?(?:pod/)?(?P<pod>{_NAME}) +\d+/\d+ +[A-Z][\w:/]+ +\d",
    )
]
_SAMPLE_LINES = 200
_COMMANDS = Sieve([], once=[r"(?-i)\nNamespace:|kubectl |docker logs"])
_MAY_NAME_A_SUBJECT = Sieve([], once=[r"(?-i)\[pod/| \||Warning |Normal |\d/\d+ +[A-Z]|\x1b"])


class SubjectSplitter:
    """Splits the blocks of one file, which it must be given in order."""

    def __init__(self, *, whole: bool) -> None:
        # A part of a log cannot know which command came before it.
        self._follows_commands = whole
        self._current = Subject()

    def split(self, block: Block) -> Iterator[tuple[Subject, Block]]:
        if not self._is_mixed(block.text):
            yield self._current, block
            return
        lines = block.text.decode().split("\n")[:-1]
        owned: dict[Subject, list[int]] = {}
        for index, line in enumerate(lines):
            plain = _without_colour(line[:600])
            if self._follows_commands:
                self._follow(plain, lines[index + 1 : index + 2], block.numbers[index])
            owned.setdefault(self._line_subject(plain), []).append(index)
        for subject, indexes in owned.items():
            text = "".join(f"{lines[index]}\n" for index in indexes).encode()
            yield subject, Block(text, [block.numbers[index] for index in indexes])

    def _is_mixed(self, text: bytes) -> bool:
        if self._current.section or _COMMANDS.matches(text):
            return True
        if not _MAY_NAME_A_SUBJECT.matches(text[: 2**15]):
            return False
        sample = _without_colour(text[: 2**15].decode(errors="ignore")).split("\n")[:_SAMPLE_LINES]
        return any(shape.match(line) for line in sample for shape in _LINE_SUBJECTS)

    def _follow(self, line: str, following: list[str], number: int) -> None:
        if prompt := PROMPT.match(line):
            self._current = _command_subject(prompt["command"])._replace(section=number)
        elif line.startswith("Name:") and (described := _DESCRIBED.match("\n".join([line, *following]))):
            self._current = Subject(workload_of_name(described[1]), described[2], described[1], section=number)

    def _line_subject(self, line: str) -> Subject:
        for shape in _LINE_SUBJECTS:
            if found := shape.match(line):
                parts = found.groupdict("")
                pod = parts.get("pod", "")
                workload = parts.get("service") or workload_of_name(pod or parts.get("owned", ""))
                namespace = parts.get("namespace") or self._current.namespace
                return Subject(workload, namespace, pod, parts.get("container", ""), self._current.section)
        return self._current


def name_of_file(path: str) -> str:
    """Gives `vision` for `logs/vision.log.2.gz`."""
    name = PurePath(path).name[:MAX_NAME_CHARS]
    return re.sub(r"(?i)(?:\.(?:log|txt|out|err|gz|csv|jsonl?|\d+))+$", "", name) or name


def _without_colour(text: str) -> str:
    return strip_colours(text.encode()).decode() if "\x1b" in text else text


def _command_subject(command: str) -> Subject:
    namespace = found[1] if (found := _NAMESPACE_OPTION.search(command)) else ""
    if not (logs := _LOGS_COMMAND.search(command)):
        return Subject(namespace=namespace)
    words = [word for word in _VALUED_OPTION.sub("", logs["arguments"]).split() if not word.startswith("-")]
    kind, _, name = words[0].rpartition("/") if words else ("", "", "")
    if not re.fullmatch(r"\w[\w.-]{0,252}", name):
        return Subject(namespace=namespace)
    if "docker" in logs[0] or "podman" in logs[0]:
        return Subject(name)
    # kubectl's own default, unless the context sets another, which a history does not show.
    namespace = namespace or "default"
    container = found[1] if (found := _CONTAINER_OPTION.search(command)) else ""
    if kind in ("", "po", "pod", "pods"):
        return Subject(workload_of_name(name), namespace, name, container)
    return Subject(name, namespace, container=container)
