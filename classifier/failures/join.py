"""Step 5: joins neighbouring findings into failures, and lets the deepest cause win.

Each finding decides by its neighbours alone whether it belongs to one. One that belongs to none heads a failure.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from classifier.failures.diagnose import (
    ERROR_LINE_DEPTH,
    EXCEPTION_DEPTH,
    GENERAL_DEPTH,
    Finding,
    Landmark,
    Standing,
)
from classifier.lines.line import Line
from classifier.reading.reach import REACH
from ingest.timestamps import SECOND

_BARRIERS = ("starts", "worker_starts", "prompt")
_TURNING_POINTS = (*_BARRIERS, "ready")
_ADJACENT = 3
_CLOSE = 12
_NEAR = 40
_MOST_NEIGHBOURS = 80
_MOST_HOPS = 5
_line_index = attrgetter("line.index")


class Failure(Struct):
    head: Finding
    others: list[Finding] = []
    standing: Standing = Standing.FAILURE
    fatal: bool = False
    model: str = ""


def join(findings: list[Finding], landmarks: list[Landmark]) -> list[Failure]:
    findings.sort(key=_line_index)
    neighbourhood = _Neighbourhood(findings, landmarks)
    findings = neighbourhood.findings
    parents = neighbourhood.parents()
    failures = {
        finding: Failure(finding, [], finding.standing, finding.fatal, finding.model)
        for finding in findings
        if finding not in parents
    }
    for finding, parent in parents.items():
        for _ in range(_MOST_HOPS):
            parent = parents.get(parent, parent)
        if parent in failures and _gap(finding, parent) <= REACH:
            failures[parent].others.append(finding)
    for failure in failures.values():
        failure.others.sort(key=_line_index)
        for other in failure.others:
            failure.model = failure.model or other.model
            failure.fatal |= other.fatal
            failure.standing = min(failure.standing, other.standing)
    if any(landmark.kind in _TURNING_POINTS for landmark in landmarks):
        for failure in failures.values():
            neighbourhood.weigh_aftermath(failure)
    return list(failures.values())


class _Neighbourhood:
    def __init__(self, findings: list[Finding], landmarks: list[Landmark]) -> None:
        self._landmarks = sorted(landmarks, key=lambda landmark: landmark.line.index)
        self._of_kinds: dict[tuple[str, ...], tuple[list[int], list[Landmark]]] = {}
        self._by_key: defaultdict[object, list[Finding]] = defaultdict(list)
        self.findings = [finding for finding in findings if not self._is_over(finding)]
        self._longest_lead = max((finding.line.index - finding.first for finding in findings), default=0)
        for finding in self.findings:
            self._by_key[finding.key].append(finding)
            finding.attempt |= finding.has_stack and self._is_between(
                ("attempts",), finding.first - _ADJACENT - 1, finding.first + 1, finding.line
            )

    def parents(self) -> dict[Finding, Finding]:
        echoes: dict[Finding, Finding] = {}
        for alike in self._by_key.values():
            if len(set(map(_rank, alike))) > 1:
                echoes |= {one: other for at, one in enumerate(alike) if (other := self._original(alike, at))}
        if len(self._by_key) == 1:
            return echoes
        parents = dict(echoes)
        deepest = max((finding.depth for finding in self.findings), default=0)
        for at, finding in enumerate(self.findings):
            if finding in echoes:
                continue
            parent = self._explanation(at) if finding.depth < deepest or finding.depth < ERROR_LINE_DEPTH else None
            if parent := parent or self._predecessor(at, echoes):
                parents[finding] = parent
        return parents

    def weigh_aftermath(self, failure: Failure) -> None:
        """What the process did next says whether the failure ended it, or did not matter."""
        head = failure.head
        for landmark in self._landmarks_between(head.last, head.last + REACH, head.line, _TURNING_POINTS):
            if landmark.kind in _BARRIERS:
                last = max(member.last for member in (head, *failure.others))
                restarted = landmark.kind == "starts" and landmark.line.index - last <= _NEAR
                failure.fatal |= restarted and head.depth >= EXCEPTION_DEPTH and not head.attempt and head.has_stack
                return
            if landmark.kind == "ready" and not (failure.fatal or head.has_stack or head.line.from_kubernetes):
                if failure.standing is Standing.FAILURE and head.depth != EXCEPTION_DEPTH and not failure.model:
                    failure.standing = Standing.CLUE
                return

    def _is_over(self, finding: Finding) -> bool:
        """A wait that ended well was no failure, and explains nothing."""
        if not finding.signature or not (until := finding.signature.until):
            return False
        # A pod is scheduled once, and kubectl may list that above the wait.
        start = finding.first - REACH if until == "scheduled" else finding.last
        return any(
            not self._is_between(("prompt",), finding.first, mark.line.index, finding.line)
            for mark in self._landmarks_between(start, finding.last + REACH, finding.line, (until,))
        )

    def _original(self, alike: list[Finding], at: int) -> Finding | None:
        """Finds the report that this one echoes: the same error, in a voice of higher rank."""
        finding = alike[at]
        rank = _rank(finding)
        for step in (1, -1):
            for other in _outwards(alike, at, step):
                if self._separated(finding, other, (*_BARRIERS, "attempts")):
                    break
                if _rank(other) == rank and not finding.echo:
                    break  # One report has one echo in each voice.
                if _rank(other) > rank and _may_echo(finding, other):
                    return other
        return None

    def _explanation(self, at: int) -> Finding | None:
        """Finds the nearest deeper finding that explains this one."""
        finding = self.findings[at]
        found: list[Finding] = []
        reach = REACH
        for step in (-1, 1):
            for other in _outwards(self.findings, at, step, reach):
                if other.key != finding.key and _explains(other, finding):
                    if not self._separated(finding, other, _BARRIERS):
                        found.append(other)
                        # No finding that is further on can begin nearer than this one is.
                        reach = min(
                            REACH, finding.last - finding.line.index + _gap(finding, other) + self._longest_lead
                        )
                    break
        return min(found, key=lambda other: _gap(finding, other), default=None)

    def _predecessor(self, at: int, echoes: dict[Finding, Finding]) -> Finding | None:
        """An unknown error that comes right after another is its consequence, unless they keep coming."""
        finding = self.findings[at]
        if (
            at == 0
            or finding.cause
            or finding.attempt
            or finding.depth < ERROR_LINE_DEPTH
            or finding.line.from_kubernetes
        ):
            return None
        before = self.findings[at - 1]
        if before.depth != finding.depth or before in echoes or not _compatible(finding, before):
            return None
        if any(
            other.key == finding.key for other in self.findings[max(0, at - 4) : at] if _gap(finding, other) < REACH
        ):
            return None
        close = _within(finding, before, _ADJACENT if finding.has_stack else 1, SECOND)
        return before if close and not self._separated(finding, before, (*_BARRIERS, "attempts")) else None

    def _separated(self, one: Finding, other: Finding, kinds: tuple[str, ...]) -> bool:
        return self._is_between(kinds, one.line.index, other.line.index, one.line if one.line.scope else other.line)

    def _is_between(self, kinds: tuple[str, ...], one: int, other: int, line: Line) -> bool:
        return bool(self._landmarks_between(min(one, other), max(one, other), line, kinds))

    def _landmarks_between(self, start: int, end: int, line: Line, kinds: tuple[str, ...]) -> list[Landmark]:
        if kinds not in self._of_kinds:
            chosen = [landmark for landmark in self._landmarks if landmark.kind in kinds]
            self._of_kinds[kinds] = list(map(_line_index, chosen)), chosen
        indexes, chosen = self._of_kinds[kinds]
        between = chosen and chosen[bisect_right(indexes, start) : bisect_left(indexes, end)]
        return between and [landmark for landmark in between if landmark.line.scope in ("", line.scope)]


def _outwards(findings: list[Finding], at: int, step: int, reach: int = REACH) -> Iterator[Finding]:
    """Gives the neighbours on one side, nearest first, apart from those of another scope or model."""
    finding = findings[at]
    index = finding.line.index
    stop = max(-1, at - _MOST_NEIGHBOURS) if step < 0 else min(len(findings), at + _MOST_NEIGHBOURS)
    for position in range(at + step, stop, step):
        other = findings[position]
        if (other.line.index - index) * step > reach:
            return
        if _compatible(finding, other):
            yield other


def _rank(finding: Finding) -> tuple[object, ...]:
    return finding.depth, not finding.echo, bool(finding.model), finding.has_stack, finding.message.level, finding.voice


def _compatible(one: Finding, other: Finding) -> bool:
    scope, model = one.line.scope, one.model
    return (not scope or other.line.scope in (scope, "")) and (not model or other.model in (model, ""))


def _gap(one: Finding, other: Finding) -> int:
    return max(0, one.first - other.last, other.first - one.last)


def _within(one: Finding, other: Finding, lines: int, time: int) -> bool:
    return _gap(one, other) <= lines and (not one.time or not other.time or abs(one.time - other.time) <= time)


def _may_echo(finding: Finding, other: Finding) -> bool:
    if finding.echo or other.echo or finding.line.from_kubernetes:
        return True
    if finding.has_stack or other.has_stack:
        return _within(finding, other, REACH, 30 * SECOND)
    return _within(finding, other, _NEAR, 2 * SECOND)


def _explains(deeper: Finding, finding: Finding) -> bool:
    earlier = deeper.line.index <= finding.line.index
    if finding.depth < ERROR_LINE_DEPTH:
        return _explains_symptom(deeper, finding, earlier)
    if deeper.depth <= finding.depth or (finding.attempt and deeper.has_stack):
        return False
    if deeper.standing is not Standing.FAILURE:
        return earlier and finding.depth <= EXCEPTION_DEPTH and _within(finding, deeper, _CLOSE, 10 * SECOND)
    if finding.depth == ERROR_LINE_DEPTH:
        return _within(finding, deeper, _CLOSE, 5 * SECOND)
    if _is_client(deeper) or finding.depth >= GENERAL_DEPTH:
        both_from_kubernetes = finding.line.from_kubernetes and deeper.line.from_kubernetes
        return (
            not both_from_kubernetes and not _is_client(finding) and _within(finding, deeper, _ADJACENT + 2, 2 * SECOND)
        )
    if finding.cause or finding.fatal:
        return not deeper.attempt and _within(
            finding, deeper, REACH if earlier or finding.cause else _NEAR, 60 * SECOND
        )
    return _within(finding, deeper, _NEAR if earlier and not deeper.has_stack else _ADJACENT + 2, 10 * SECOND)


def _explains_symptom(deeper: Finding, symptom: Finding, earlier: bool) -> bool:
    if deeper.depth < symptom.depth or (deeper.depth == symptom.depth and str(deeper.key) <= str(symptom.key)):
        return False
    if symptom.cause and not symptom.line.from_kubernetes and (deeper.attempt or _is_client(deeper)):
        return False  # A request's failure does not explain a worker's death.
    if symptom.fatal and deeper.signature and deeper.signature.until == "scheduled":
        return False  # What never ran did not crash.
    if deeper.standing is Standing.CLUE:
        return earlier and symptom.fatal and _within(symptom, deeper, _CLOSE, 10 * SECOND)
    if deeper.depth == ERROR_LINE_DEPTH and symptom.line.from_kubernetes:
        return False
    far = (earlier or symptom.line.from_kubernetes) and deeper.depth != ERROR_LINE_DEPTH
    return _within(symptom, deeper, REACH if far else _NEAR, (600 if symptom.line.from_kubernetes else 120) * SECOND)


def _is_client(finding: Finding) -> bool:
    return bool(finding.cause and finding.cause.impact == "client")
