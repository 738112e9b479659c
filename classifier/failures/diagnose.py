"""Step 4: matches messages against the catalog. Each message, or chain of exceptions, that matters is a finding."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from classifier.catalog import Catalog, Cause, Hit
from classifier.catalog.schema import MARK_KINDS, Relay, Signature, Symptom
from classifier.failures.depth import (
    CUT_TRACEBACK,
    ERROR_LINE,
    EXCEPTION,
    FAILED_REQUEST,
    SYMPTOM,
    is_specific,
)
from classifier.failures.facts import Facts, facts_of
from classifier.failures.fingerprint_v1 import mask_ids
from classifier.lines import stacks
from classifier.lines.assemble import Message
from classifier.lines.line import DEBUG, ERROR, INFO, NO_LEVEL, WARNING, Line
from classifier.lines.unwrap import Unwrapped
from classifier.reading.reach import REACH
from classifier.records import Frame
from ingest import timestamps

_LANDMARK_KINDS = (*MARK_KINDS, "attempts", "kills_itself")
_CONTEXT_LINES = 3
_CONTEXT_CHARS = 16_000
_CONTEXT_FRAMES = 48
_MOST_REMEMBERED_CHARS = 5000
_FAILED = re.compile(r"\bfail(?:ed\b|: )|(?:error|exception)\b", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")
_CUT_PREFIX = re.compile(r"^[\d :.-]*\[[^\] ]*$")
_CARRIES_ON = re.compile(r"fall(?:ing|s)? ?back|ignor|skip|retry|continu|instead|disabl|\bif\b", re.IGNORECASE)


class Standing(IntEnum):
    """What a finding counts as if no other is joined to it."""

    FAILURE = auto()
    IN_BURSTS = auto()
    """A failure only if it keeps coming."""
    CLUE = auto()
    """No failure, but it may explain one."""
    NOTHING = auto()


class Finding(Struct, eq=False):
    chain: list[Message]
    """Root first."""
    message: Message
    line: Line
    """The line that tells most."""
    depth: int
    standing: Standing
    first: int = 0
    last: int = 0
    time: int = 0
    cause: Cause | None = None
    signature: Signature | None = None
    facts: Facts = {}
    agreeing: list[Line] = []
    """Other lines of its chain that show the same cause."""
    core: str = ""
    """The error itself, without the words that relay it."""
    key: object = None
    """Equal for two reports of one error."""
    voice: str = ""
    model: str = ""
    runtime: str = ""
    has_stack: bool = False
    fatal: bool = False
    echo: bool = False
    routine: bool = False
    excused: bool = False
    attempt: bool = False
    """A new request or task failed here."""
    complaint: bool = False
    """A warning in unknown words. It is joined to nothing, and counts only if it repeats."""


class Landmark(Struct):
    """A line that says how a process is doing, such as that it started."""

    kind: str
    line: Line
    hit: Hit | None = None


class _Said(Struct, frozen=True, gc=False):
    """All that a message's meaning depends on. A storm repeats it, so each is read once."""

    texts: tuple[str, ...]
    below: tuple[str, ...]
    frames: tuple[Frame, ...]
    has_assertion: bool
    exception: str
    level: int
    traced: bool
    uncaught: bool
    cut_short: bool
    thread: str
    model: str
    runtime: str
    routine: bool
    counts: bool

    def size(self) -> int:
        size = sum(map(len, self.texts + self.below)) + len(self.thread) + len(self.model)
        for frame in self.frames:
            size += len(frame.file) + len(frame.function)
        return size


def diagnose(messages: list[Message], source: Unwrapped, catalog: Catalog) -> tuple[list[Finding], list[Landmark]]:
    findings: list[Finding] = []
    landmarks: list[Landmark] = []
    for chain in _chains(messages):
        if len(chain) > 1:
            links = [link for message in chain if (link := _recall(message, source, catalog, landmarks))]
            finding = _deepest_link(links, chain) if links else None
        elif finding := _recall(chain[0], source, catalog, landmarks):
            finding.chain, finding.first, finding.last = chain, chain[0].first, chain[0].last
        if finding:
            _place(finding, source)
            findings.append(finding)
    return findings, landmarks


def _chains(messages: list[Message]) -> list[list[Message]]:
    chains: dict[Message, list[Message]] = {}
    for message in messages:
        if not message.follows:
            chains[message] = [message]
        elif (chain := chains.get(message.follows)) and message.last - chain[0].last <= 2 * REACH:
            chain.append(message)
            chains[message] = chain
    return [chain[::-1] if chain[-1].is_cause else chain for message, chain in chains.items() if not message.follows]


def _place(finding: Finding, source: Unwrapped) -> None:
    """Adds what a remembered finding lacks, because it depends on where in the log the message is."""
    index = finding.line.index
    finding.time = source.own_time(index) or _time_inside(finding, source.near(index)) or source.time(index)
    finding.voice = f"{finding.voice}|{finding.line.voice}|{finding.has_stack!s}|{finding.message.leaf}"
    finding.attempt = bool(finding.message.leaf)


def _deepest_link(links: list[Finding], chain: list[Message]) -> Finding:
    finding = max(links, key=lambda link: link.depth)
    finding.agreeing = [
        link.line for link in links if link.cause is finding.cause and link.signature is not finding.signature
    ]
    finding.chain = [link.message for link in links]
    finding.first, finding.last = min(link.first for link in chain), max(link.last for link in chain)
    for link in links:
        finding.fatal |= link.fatal
        finding.excused |= link.excused
        finding.has_stack |= link.has_stack
        finding.model = finding.model or link.model
    # Only the first traceback of a chain has the logger's level above it.
    if chain[0].level in (DEBUG, WARNING) and not finding.fatal:
        finding.standing = Standing.CLUE if finding.cause else Standing.NOTHING
    return finding


def _time_inside(finding: Finding, near: int) -> int:
    times = (timestamps.find_time(line.text, near) for link in finding.chain for line in link.lines)
    return next(filter(None, times), 0)


def _recall(message: Message, source: Unwrapped, catalog: Catalog, landmarks: list[Landmark]) -> Finding | None:
    head = message.lines[0]
    lines = [*message.lines, message.assertion] if message.assertion else message.lines
    texts = tuple([line.text for line in lines])
    # A bare line may go on in the next ones, which `with`, `unless` and `details` then see.
    is_bare = not head.begins and not message.exception and len(message.lines) == 1
    said = _Said(
        texts,
        _lines_below(head, source, catalog) if is_bare else (),
        tuple(message.frames[-_CONTEXT_FRAMES:]),
        message.assertion is not None,
        message.exception,
        message.level,
        message.traced,
        message.uncaught,
        message.cut_short,
        head.thread,
        head.model,
        head.runtime,
        head.routine,
        head.weight > 0,
    )
    finding, marks = (_remembered if said.size() < _MOST_REMEMBERED_CHARS else _meaning)(said, catalog)
    for mark in marks:
        landmarks.append(Landmark(mark.kind, lines[mark.line.index], mark.hit))
    return finding and replace(finding, message=message, line=lines[finding.line.index])


def _meaning(said: _Said, catalog: Catalog) -> tuple[Finding | None, list[Landmark]]:
    """Reads a copy of the message with its lines numbered from 0, so that the result holds for every repeat."""
    lines = [Line(index, text, thread=said.thread) for index, text in enumerate(said.texts)]
    lines[0].model, lines[0].runtime, lines[0].routine = said.model, said.runtime, said.routine
    lines[0].weight = said.counts
    message = Message(lines[:-1] if said.has_assertion else lines, 0, 0, said.level, said.exception, [*said.frames])
    message.traced, message.uncaught, message.cut_short = said.traced, said.uncaught, said.cut_short
    landmarks: list[Landmark] = []
    return _read_message(message, lines, said.below, catalog, landmarks), landmarks


_remembered = lru_cache(maxsize=8192)(_meaning)


def _read_message(
    message: Message, lines: list[Line], below: tuple[str, ...], catalog: Catalog, landmarks: list[Landmark]
) -> Finding | None:
    head = message.lines[0]
    hits = [(line, hit) for line in lines for hit in catalog.hits_in(line.text)]
    context = _context(message, below) if hits else ""
    hits = [(line, hit) for line, hit in hits if catalog.holds(hit.rule.pattern, context, line.thread)]
    landmarks += [Landmark(hit.rule.kind, line, hit) for line, hit in hits if hit.rule.kind in _LANDMARK_KINDS]
    harmless = [line for line, hit in hits if hit.rule.kind == "harmless"]
    if any(line is head for line in harmless) or not head.weight:
        return None
    hits = [(line, hit) for line, hit in hits if not any(line is other for other in harmless)]
    finding = _known(message, hits, context, catalog) or _unknown(message, hits)
    if not finding:
        return None
    finding.has_stack = bool(message.frames) or message.traced
    finding.fatal = message.uncaught
    finding.core, finding.routine, finding.runtime = head.text, head.routine, head.runtime
    finding.model = finding.facts.get("model") or head.model
    for line, hit in hits:
        pattern = hit.rule.pattern
        if hit.rule.kind == "signature":
            continue
        finding.fatal |= hit.rule.kind == "fatal" or (isinstance(pattern, Symptom | Relay) and pattern.fatal)
        finding.excused |= hit.rule.kind == "excused"
        finding.routine |= hit.rule.kind == "routine"
        finding.model = finding.model or hit.groups.get("model", "")
        finding.runtime = finding.runtime or hit.rule.runtime
        if isinstance(pattern, Relay) and line is head:
            finding.core, finding.echo = head.text[hit.end :], pattern.echo
        elif isinstance(pattern, Symptom) and line is head and "status" in hit.groups:
            # The rest of an access line, such as its padding, differs from one request to the next.
            request = " ".join(filter(None, map(hit.groups.get, ("method", "path")))) or "A request"
            finding.core = f"{request} failed with status {hit.groups['status']}"
    if not finding.cause:
        embedded = stacks.embedded_exception(finding.core)
        finding.core = finding.core[embedded.start() if embedded else 0 :].strip() or head.text
        finding.key = mask_ids(finding.core)
    return finding


def _known(message: Message, hits: list[tuple[Line, Hit]], context: str, catalog: Catalog) -> Finding | None:
    matches = [
        (line, hit, pattern, cause)
        for line, hit in hits
        if isinstance(pattern := hit.rule.pattern, Signature) and (cause := hit.rule.cause)
    ]
    enclosing = [(line, hit) for line, hit, pattern, _ in matches if pattern.encloses]
    matches = [
        (line, hit, pattern, cause)
        for line, hit, pattern, cause in matches
        if not any(
            line is outer_line and outer.start < hit.start and outer.rule.cause is not cause
            for outer_line, outer in enclosing
        )
    ]
    if not matches:
        return None
    line, hit, signature, cause = max(matches, key=lambda match: match[2].depth or match[3].depth)
    own_hits = [hit, *(other for _, other, _, other_cause in matches if other_cause is cause)]
    facts = facts_of(cause, own_hits, context, catalog)
    any_level = any(pattern.any_level for where, _, pattern, other in matches if other is cause or where is line)
    relayed = any(isinstance(other.rule.pattern, Relay) for _, other in hits)
    depth = signature.depth or cause.depth
    reported = any_level or relayed or _is_reported(message) or _is_understated(message, depth)
    standing = Standing.FAILURE if reported else Standing.CLUE
    finding = Finding([], message, line, depth, standing, cause=cause, signature=signature)
    finding.facts, finding.voice = facts, str(hit.rule.number)
    finding.key = (cause.id, *(facts.get(name) for name in (*cause.group_by, *cause.collect)))
    return finding


def _unknown(message: Message, hits: list[tuple[Line, Hit]]) -> Finding | None:
    head = message.lines[0]
    patterns = [hit.rule.pattern for line, hit in hits if line is head]
    if symptom := next((pattern for pattern in patterns if isinstance(pattern, Symptom)), None):
        standing = {"yes": Standing.FAILURE, "no": Standing.NOTHING, "in-bursts": Standing.IN_BURSTS}[symptom.alone]
        depth = {"yes": SYMPTOM, "in-bursts": FAILED_REQUEST, "no": FAILED_REQUEST - 1}[symptom.alone]
        return Finding([], message, head, depth, standing)
    if not _is_reported(message):
        return _complaint(message, hits)
    if message.cut_short:
        return Finding([], message, head, CUT_TRACEBACK, Standing.FAILURE)
    if message.exception or (message.frames and stacks.embedded_exception(head.text)):
        return Finding([], message, head, EXCEPTION, Standing.FAILURE)
    if any(isinstance(pattern, Relay) for pattern in patterns):
        return Finding([], message, head, EXCEPTION, Standing.FAILURE)
    worded = any(hit.rule.kind == "errors" for line, hit in hits if line is head)
    is_error = (message.level == ERROR and _has_words(message)) or (message.level == NO_LEVEL and worded)
    return Finding([], message, head, ERROR_LINE, Standing.FAILURE) if is_error else _complaint(message, hits)


def _has_words(message: Message) -> bool:
    """A log that was cut may begin with a traceback's carets, or end in the middle of a prefix."""
    return any(_LETTER.search(_CUT_PREFIX.sub("", line.text[:400])) for line in message.lines)


def _complaint(message: Message, hits: list[tuple[Line, Hit]]) -> Finding | None:
    head = message.lines[0]
    is_a_retry = message.level == INFO and "retrying" in head.text.lower()
    if not (is_a_retry or message.level in (WARNING, NO_LEVEL)) or message.exception:
        return None
    worded = any(hit.rule.kind == "complaints" for line, hit in hits if line is head)
    return Finding([], message, head, ERROR_LINE, Standing.NOTHING, complaint=True) if worded else None


def _is_reported(message: Message) -> bool:
    """Tells an error from something that was only mentioned."""
    if message.level == INFO:
        return bool(message.frames) or message.traced
    return message.level not in (DEBUG, WARNING)


def _is_understated(message: Message, depth: int) -> bool:
    """Supervisors pass a child's errors on as information."""
    text = message.lines[0].text
    if message.level != INFO or _CARRIES_ON.search(text):
        return False
    return bool(message.exception) or (is_specific(depth) and bool(_FAILED.search(text)))


def _lines_below(head: Line, source: Unwrapped, catalog: Catalog) -> tuple[str, ...]:
    rules = [hit.rule for hit in catalog.hits_in(head.text)]
    if not any(rule.cause or rule.pattern.with_ or rule.pattern.unless for rule in rules):
        return ()
    below = (source.stripped(head.index + step) for step in range(1, _CONTEXT_LINES + 1))
    return tuple(line.text[:1000] for line in below if not line.begins and line.thread == head.thread)


def _context(message: Message, below: tuple[str, ...]) -> str:
    texts = [*(line.text for line in message.lines), *below]
    places = [f'File "{frame.file}", line {frame.line}, in {frame.function}' for frame in message.frames]
    return "\n".join(["\n".join(texts)[:_CONTEXT_CHARS], *places])
