"""Step 3: puts lines together into messages, untangling streams, workers and ranks.

Whether a line begins a message depends only on the lines near it, so reading may start anywhere in a log.
"""

import re
from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.catalog.schema import MARK_KINDS
from classifier.failures.fingerprint_v1 import mask_ids
from classifier.lines import stacks
from classifier.lines.digits import LONGEST_REMEMBERED
from classifier.lines.line import DEBUG, ERROR, NO_LEVEL, WARNING, Line
from classifier.lines.unwrap import Unwrapped, stays_as_it_is
from classifier.reading.reach import GAP, QUIET, REACH, WORKER_REACH
from classifier.records import Frame
from ingest.files.subjects import PROMPT

_FRAME_GAP = 60
"""The most lines of the log between two of a traceback's."""
_TAIL_GAP = 20
_TAIL_LINES = 14
_OWN_MESSAGE_KINDS = frozenset((*MARK_KINDS, "attempts", "symptoms"))
_JAVA_SHAPES = ("exception", "caused by", "frame below")
_OUTERMOST = ("<module>", "_run_module_as_main", "_bootstrap")
_PYTHON_WARNING = re.compile(r"\.py:\d+: \w*Warning: ")
_WARNING_CODE = re.compile(r"  \S|\s*[\w.]*warn\w*\(")
_RAISE = re.compile(r"\s*raise (?=[\w.]+\(f?[\"'])")
_WORDS = re.compile(r"[a-z]{3} [a-z]{2}")
_LEAD_IN_LINES = 3
_LAST_CODE_LINES = 4
_MERE_STACK = re.compile(r"stack|thread|warn|most recent call first|\bat:?$", re.IGNORECASE)
_TROUBLE = re.compile(r"error|fail|exception|retry|unable|could not|cannot", re.IGNORECASE)


class Message(Struct, eq=False):
    """A line that may matter, with the lines and the stack that belong to it."""

    lines: list[Line]
    first: int
    last: int
    level: int
    exception: str = ""
    frames: list[Frame] = []
    """Outermost first."""
    traced: bool = False
    """A traceback led to it."""
    uncaught: bool = False
    cut_short: bool = False
    assertion: Line | None = None
    """The statement that failed, if its AssertionError says nothing or its traceback was cut after a `raise`."""
    last_code: list[Line] = []
    """The last frames and their code, if its traceback was cut."""
    leaf: str = ""
    """Its number in an exception group."""
    follows: "Message | None" = None
    """The exception that was printed before it in one chain."""
    is_cause: bool = False
    """It caused the exception printed before it, as in Java. In Python the cause is printed first."""


@dataclass(slots=True)
class _Traceback:
    start: Line
    last: int
    level: int
    has_header: bool
    frames: list[tuple[int, Frame]] = field(default_factory=list)
    after_frame: bool = False
    indent: int = 0
    """The indentation of its latest frame."""
    source: Line | None = None
    """The code of its latest frame."""
    last_code: deque[Line] = field(default_factory=lambda: deque(maxlen=_LAST_CODE_LINES))
    interrupted: bool = False
    """Its thread has said something else since its latest frame."""

    @property
    def reach(self) -> int:
        return WORKER_REACH if self.start.scope and self.start.thread else REACH

    def is_over(self, index: int) -> bool:
        """A worker's output may be held up behind that of all the others."""
        is_held_up = self.reach == WORKER_REACH and not self.interrupted and index - self.start.index <= WORKER_REACH
        return index - self.last > _FRAME_GAP and not is_held_up


@dataclass(slots=True, eq=False)
class _Thread:
    traceback: _Traceback | None = None
    open: Message | None = None
    """The message that may take more lines."""
    exception: Message | None = None
    chain_at: int = -1
    leaf: str = ""
    group_start: int = 0


def assemble(source: Unwrapped, hits: list[int], end: int, catalog: Catalog) -> tuple[list[Message], list[int]]:
    """Gives the messages in order, and the indexes of the lines where someone typed a command."""
    assembler = _Assembler(source, catalog)
    for hit, following in pairwise([*hits, end]):
        assembler.feed(hit, sifted=True)
        if following == hit + 1 < end:
            continue
        for index in range(hit + 1, min(following + (following == end), hit + QUIET)):
            if not assembler.is_busy(index):
                break
            if index == end:
                source.looked_past_end = True
            else:
                assembler.feed(index, sifted=False)
        if following - hit > GAP:
            assembler.forget()
    assembler.close_all()
    return sorted(assembler.messages, key=lambda message: message.lines[0].index), assembler.prompts


@lru_cache(maxsize=8192)
def _parse_if_plain(text: str) -> stacks.Parsed | None:
    """Parses a line that needs no splitting or restating. Most are such, and a storm repeats them."""
    return stacks.parse(text) if stays_as_it_is(text) and not _is_prompt(text) else None


def _is_prompt(text: str) -> bool:
    return bool(PROMPT.match(text[:600]))


class _Assembler:
    def __init__(self, source: Unwrapped, catalog: Catalog) -> None:
        self._source = source
        self._catalog = catalog
        self._threads: dict[tuple[int, str, str], _Thread] = {}
        self._busy: dict[_Thread, None] = {}
        self._lender: Line | None = None
        self._rejoined_to = -1
        self._records: dict[tuple[str, str], int] = {}
        self.messages: list[Message] = []
        self.prompts: list[int] = []

    def is_busy(self, index: int) -> bool:
        while self._busy:
            thread = next(reversed(self._busy))
            self._expire(thread, index)
            if thread.open or thread.traceback:
                return True
            del self._busy[thread]
        return False

    def close_all(self) -> None:
        for thread in self._threads.values():
            self._abandon_traceback(thread)
            thread.open = thread.exception = None

    def forget(self) -> None:
        self.close_all()
        self._threads.clear()
        self._busy.clear()

    def feed(self, index: int, *, sifted: bool) -> None:
        if index <= self._rejoined_to:
            return
        line = self._source.stripped(index)
        if sifted and line.text.endswith(" ") and not _is_prompt(line.text):
            line, self._rejoined_to = self._source.rejoined(index, self._is_own_message)
        if len(line.text) < LONGEST_REMEMBERED and (parsed := _parse_if_plain(line.text)):
            self._take(line, parsed, sifted)
            return
        lines = self._source.lines(line, restate=sifted)
        if sifted and _is_prompt(lines[0].text):
            self.close_all()
            self.prompts.append(index)
            return
        for line in lines:
            self._take(line, stacks.parse(line.text), sifted)

    def _adopted(self, line: Line) -> Line:
        """A Java stack has no prefix. It belongs to the line above it."""
        lender = self._lender if self._lender and 0 <= line.index - self._lender.index <= 2 else None
        above = self._source.stripped(line.index - 1)
        lender = above if above.lends else lender
        if not lender or line.begins:
            return line
        self._lender = replace(lender, index=line.index, text=line.text, label="", begins=False, level=line.level)
        return self._lender

    def _expire(self, thread: _Thread, index: int) -> None:
        if thread.traceback and thread.traceback.is_over(index):
            self._abandon_traceback(thread)
        if thread.open and (index - thread.open.last > _TAIL_GAP or index - thread.open.lines[0].index > REACH):
            thread.open = None

    def _take(self, line: Line, parsed: stacks.Parsed, sifted: bool) -> None:
        if not line.thread and parsed.shape in _JAVA_SHAPES:
            line = self._adopted(line)
        key = (self._source.window.streams[line.index], line.scope, line.thread)
        thread = self._threads.get(key) or self._threads.setdefault(key, _Thread())
        self._expire(thread, line.index)
        match parsed.shape:
            case "header":
                self._take_header(thread, line)
            case "frame above" if parsed.frame:
                thread.open = None
                traceback = thread.traceback = thread.traceback or _Traceback(line, 0, line.level, has_header=False)
                traceback.frames.append((line.index, parsed.frame))
                traceback.last_code.append(line)
                traceback.last, traceback.after_frame, traceback.interrupted = line.index, True, False
                traceback.indent, traceback.source = stacks.indent_of(line.text), None
            case "frame below" if parsed.frame:
                if thread.open:
                    thread.open.frames.insert(0, parsed.frame)
                    thread.open.last = line.index
            case "chain":
                thread.open, thread.chain_at = None, line.index
            case "leaf":
                if thread.exception and thread.exception.exception.endswith("Group"):
                    thread.group_start = thread.exception.first
                thread.open, thread.exception, thread.leaf = None, None, parsed.name
            case "exception" | "caused by" if sifted or thread.traceback:
                self._take_exception(thread, line, parsed.name, is_cause=parsed.shape == "caused by")
            case _:
                if not self._continues_traceback(thread, line) and not self._continues_message(thread, line, sifted):
                    thread.open = None
                    if thread.traceback:
                        thread.traceback.interrupted = True
                    if line.scope and line.thread and line.text.strip():
                        thread.chain_at = -1
                    if sifted and line.text.strip():
                        thread.open = self._begin(line)
        if thread.open or thread.traceback:
            self._busy[thread] = None

    def _take_header(self, thread: _Thread, line: Line) -> None:
        if thread.traceback and (thread.traceback.frames or thread.traceback.interrupted):
            self._abandon_traceback(thread)
        lead = line.text.partition("Traceback (most")[0]
        if _WORDS.search(lead) and "Group" not in lead:
            self._begin(replace(line, text=lead))
        thread.open = None
        thread.traceback = _Traceback(line, line.index, line.level or self._lead_in_level(line), has_header=True)

    def _lead_in_level(self, header: Line) -> int:
        """`logger.warning(..., exc_info=True)` prints its message on the line above."""
        above = self._source.stripped(header.index - 1)
        is_lead_in = above.begins and (above.scope, above.thread) == (header.scope, header.thread)
        return (
            above.level if is_lead_in and above.level in (DEBUG, WARNING, ERROR) and _TROUBLE.search(above.text) else 0
        )

    def _continues_traceback(self, thread: _Thread, line: Line) -> bool:
        traceback = thread.traceback
        if not traceback or line.from_kubernetes:
            return False
        if line.begins and line.voice != traceback.start.voice:
            return False
        if not line.text.strip():
            return True  # Some pastes double every line ending.
        if stacks.is_cut_frame(line.text):
            return True
        if line.begins and stacks.is_sentence(line.text):
            return False
        # Code is never further left than its frame; what is, is the exception or another writer's line.
        outdented = stacks.indent_of(line.text) < traceback.indent
        is_source, traceback.after_frame = traceback.after_frame and not outdented, False
        name = stacks.closing_exception(line.text, may_be_source=is_source, frame_indent=traceback.indent)
        if traceback.frames and name:
            self._take_exception(thread, line, name, is_cause=False)
            return True
        if is_source:
            traceback.source = line
            traceback.last_code.append(line)
        if line.text.lstrip().startswith("│"):
            traceback.last = line.index
            return True
        return is_source or (line.text.startswith(("    ", "\t")) and not outdented)

    def _take_exception(self, thread: _Thread, line: Line, name: str, *, is_cause: bool) -> None:
        traceback, thread.traceback = thread.traceback, None
        message = self._begin(line)
        message.exception, message.is_cause, message.leaf = name, is_cause, thread.leaf
        if traceback:
            message.traced = True
            message.first = max(traceback.start.index, line.index - traceback.reach)
            message.frames = [frame for index, frame in traceback.frames if index >= message.first]
            whole = traceback.has_header and message.first == traceback.start.index
            outermost = whole and bool(message.frames) and message.frames[0].function in _OUTERMOST
            message.uncaught = outermost and not traceback.start.level and traceback.level != ERROR
            message.level = line.level or (traceback.level if whole and not outermost else 0)
            if line.text.rstrip(": ").endswith("AssertionError"):
                message.assertion = traceback.source
        if thread.leaf:
            message.first = max(thread.group_start, line.index - REACH)
        earlier = thread.exception
        if earlier and line.index - earlier.lines[0].index <= REACH and (is_cause or thread.chain_at >= earlier.last):
            message.follows, message.leaf = earlier, earlier.leaf
        thread.open = thread.exception = message
        thread.chain_at, thread.leaf = -1, ""

    def _continues_message(self, thread: _Thread, line: Line, sifted: bool) -> bool:
        message = thread.open
        if not message or message.lines[0].complete:
            return False
        head = message.lines[0]
        if line.index != message.lines[-1].index or line.begins or line.apart:
            repeated_header = bool(line.header) and line.header == head.header
            takes_any = bool(message.exception) or (head.begins and head.level == ERROR and not head.from_kubernetes)
            takes_any |= head.level == WARNING and line.index <= self._end_of_warning(head)
            indented = head.begins and line.text.startswith((" ", "\t"))
            if (line.begins and not repeated_header) or not (repeated_header or takes_any or indented):
                return False
            if sum(other.apart or other.index != head.index for other in message.lines) >= _TAIL_LINES:
                return False
            if sifted and self._stands_alone(line, message):
                return False
        message.lines.append(line)
        if line.text.strip():
            message.last = line.index
        return True

    def _end_of_warning(self, head: Line) -> int:
        """Python ends a warning, however many lines it has, with the indented code that gave it."""
        if _PYTHON_WARNING.search(head.text[:400]):
            for index in range(head.index + 1, head.index + _TAIL_LINES):
                line = self._source.stripped(index)
                if stacks.parse(line.text).shape in ("header", "frame above"):
                    break
                if _WARNING_CODE.match(line.text):
                    return index
        return head.index

    def _stands_alone(self, line: Line, message: Message) -> bool:
        if self._is_own_message(line.text):
            return True
        masked = mask_ids(line.text)
        return any(mask_ids(other.text) == masked for other in message.lines)

    def _is_own_message(self, text: str) -> bool:
        return any(hit.rule.kind in _OWN_MESSAGE_KINDS for hit in self._catalog.hits_in(text))

    def _is_copy(self, line: Line) -> bool:
        """The same thread said the same in the same millisecond."""
        earlier, self._records[line.record, line.text] = self._records.get((line.record, line.text)), line.index
        return earlier is not None and line.index - earlier <= REACH

    def _begin(self, line: Line) -> Message:
        if line.record and self._is_copy(line):
            line = replace(line, weight=0)
        self.messages.append(Message([line], line.index, line.index, line.level))
        return self.messages[-1]

    def _is_a_failure(self, traceback: _Traceback) -> bool:
        """Frames with no header may be a stack that was only printed, as with a warning or in a dump."""
        if traceback.has_header:
            return bool(traceback.frames)
        ends_in_a_raise = traceback.source and _RAISE.match(traceback.source.text)
        if (len(traceback.frames) < 2 and not ends_in_a_raise) or traceback.level not in (NO_LEVEL, ERROR):
            return False
        above = [self._source.stripped(traceback.start.index - step) for step in range(1, _LEAD_IN_LINES + 1)]
        return not any(line.level == WARNING or _MERE_STACK.search(line.text[:400]) for line in above)

    def _abandon_traceback(self, thread: _Thread) -> None:
        traceback, thread.traceback = thread.traceback, None
        if traceback:
            thread.chain_at = -1  # The next traceback is not the one that was announced.
        if traceback and traceback.last - traceback.start.index <= traceback.reach and self._is_a_failure(traceback):
            message = self._begin(traceback.start)
            message.frames = [frame for _, frame in traceback.frames]
            message.last, message.level, message.cut_short = traceback.last, traceback.level, True
            message.last_code = [*traceback.last_code]
            if (source := traceback.source) and (raised := _RAISE.match(source.text)):
                message.assertion = replace(source, text=source.text[raised.end() :])
