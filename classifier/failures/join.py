"""Step 5: joins neighbouring findings into failures, and lets the deepest cause win.

Each finding decides by its neighbours alone whether it belongs to one. One that belongs to none heads a failure.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from classifier.failures.depth import (
    is_exception_or_cause,
    is_failed_request,
    is_symptom,
    is_unknown_exception,
)
from classifier.failures.diagnose import (
    Finding,
    Landmark,
    Standing,
)
from classifier.failures.relations import (
    ADJACENT,
    NEAR,
    Distance,
    compatible,
    explains,
    gap,
    is_client,
    may_echo,
    rank,
    within,
)
from classifier.failures.retelling import is_given_up_on, is_raised_again
from classifier.failures.wordings import key_by_wording
from classifier.lines.line import Line
from classifier.reading.reach import REACH

_BARRIERS = ("starts", "worker_starts", "prompt")
_TURNING_POINTS = (*_BARRIERS, "ready")
_MOST_NEIGHBOURS = 80
_MOST_HOPS = 5
_AT_ONCE = Distance(REACH, 1)
_CRASH = "process.native-crash"
_CRASH_ON_THE_WAY_OUT = 1
"""The depth at which anything explains it."""
_line_index = attrgetter("line.index")


class Failure(Struct):
    head: Finding
    others: list[Finding] = []
    standing: Standing = Standing.FAILURE
    fatal: bool = False
    model: str = ""
    stopping: bool = False
    """It came while the server was stopping because it had been told to."""

    def take_in_others(self) -> None:
        self.others.sort(key=_line_index)
        for other in self.others:
            self.model = self.model or other.model
            self.fatal |= other.fatal
            self.standing = min(self.standing, other.standing)
            if self.head.standing is Standing.CLUE and is_failed_request(other.depth):
                self.standing = Standing.FAILURE  # Each alone may be harmless, but the one is the other's reason.

    def absorb(self, retelling: "Failure") -> None:
        first, again = self.head, retelling.head
        if (again.depth, again.has_stack) > (first.depth, first.has_stack):
            self.head, again = again, first
            self.standing, self.fatal = min(self.standing, retelling.standing), self.fatal or retelling.fatal
            self.model = self.model or retelling.model
        self.head.attempt |= again.attempt
        self.head.echo &= again.echo
        self.others += [again, *retelling.others]
        self.take_in_others()


def join(findings: list[Finding], landmarks: list[Landmark]) -> list[Failure]:
    findings.sort(key=_line_index)
    key_by_wording(findings)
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
        if parent in failures and gap(finding, parent) <= REACH:
            failures[parent].others.append(finding)
    for failure in failures.values():
        failure.take_in_others()
    joined = neighbourhood.without_retellings(list(failures.values()))
    if any(landmark.kind in _TURNING_POINTS for landmark in landmarks):
        for failure in joined:
            neighbourhood.weigh_aftermath(failure)
    if any(landmark.kind == "stops" for landmark in landmarks):
        for failure in joined:
            failure.stopping = neighbourhood.follows_asked_stop(failure)
    return joined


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
                ("attempts",), finding.first - ADJACENT - 1, finding.first + 1, finding.line
            )
        for finding in filter(self._is_crash_on_the_way_out, [each for each in self.findings if _is_crash(each)]):
            finding.depth = _CRASH_ON_THE_WAY_OUT
        for finding in filter(self._is_own_kill, self.findings):
            finding.depth = _CRASH_ON_THE_WAY_OUT

    def _is_own_kill(self, finding: Finding) -> bool:
        """A server that ends its own processes after a failure does it with the signal that the OOM killer uses."""
        if finding.facts.get("evidence") != "sigkill" or finding.line.from_kubernetes:
            return False
        index = finding.line.index
        before = self._landmarks_between(index - REACH, index, finding.line, ("kills_itself", *_TURNING_POINTS))
        return bool(before) and before[-1].kind == "kills_itself"

    def _is_crash_on_the_way_out(self, crash: Finding) -> bool:
        """A server that has given up may well crash as it unloads. What it gave up on is the failure."""
        index = crash.line.index
        before = self._landmarks_between(index - NEAR, index, crash.line, ("stops", *_TURNING_POINTS))
        if not before or before[-1].kind != "stops":
            return False
        near = slice(*(bisect_left(self.findings, at, key=_line_index) for at in (index - REACH, index + NEAR)))
        reasons = [each for each in self.findings[near] if each.fatal and not _is_crash(each)]
        return any(not self._separated(crash, reason, _BARRIERS) for reason in reasons)

    def parents(self) -> dict[Finding, Finding]:
        echoes: dict[Finding, Finding] = {}
        for alike in self._by_key.values():
            if len(set(map(rank, alike))) > 1:
                echoes |= {one: other for at, one in enumerate(alike) if (other := self._original(alike, at))}
        if len(self._by_key) == 1:
            return echoes
        parents = dict(echoes)
        deepest = max((finding.depth for finding in self.findings), default=0)
        for at, finding in enumerate(self.findings):
            if finding in echoes:
                continue
            parent = self._explanation(at) if finding.depth < deepest or is_symptom(finding.depth) else None
            if parent := parent or self._predecessor(at, echoes):
                parents[finding] = parent
        return parents

    def without_retellings(self, failures: list[Failure]) -> list[Failure]:
        """Each failure is compared with the last one of its error, as that was before either took in another."""
        latest: dict[object, Failure] = {}
        retries: set[Finding] = set()
        retold: list[tuple[Failure, Failure]] = []
        for failure in failures:
            key = failure.head.key, failure.head.line.scope
            earlier, latest[key] = latest.get(key), failure
            if earlier and self._retells(failure, earlier, is_retry=earlier.head in retries):
                retold.append((earlier, failure))
            elif earlier and not earlier.fatal and gap(earlier.head, failure.head) <= NEAR:
                retries.add(failure.head)
        for earlier, later in reversed(retold):
            earlier.absorb(later)
        absorbed = {id(later) for _, later in retold}
        return [failure for failure in failures if id(failure) not in absorbed]

    def _retells(self, later: Failure, earlier: Failure, *, is_retry: bool) -> bool:
        """In a series of retries, the last is an attempt of its own."""
        one, other = earlier.head, later.head
        ends_with_it = later.fatal and not earlier.fatal and not is_retry and is_given_up_on(one, other)
        if not (ends_with_it or is_raised_again(one, other)) or is_symptom(one.depth) or one.line.from_kubernetes:
            return False
        return compatible(one, other) and not self._separated(one, other, _BARRIERS)

    def weigh_aftermath(self, failure: Failure) -> None:
        """What the process did next says whether the failure ended it, or did not matter."""
        head = failure.head
        for landmark in self._landmarks_between(head.last, head.last + REACH, head.line, _TURNING_POINTS):
            if landmark.kind in _BARRIERS:
                last = max(member.last for member in (head, *failure.others))
                restarted = landmark.kind == "starts" and landmark.line.index - last <= NEAR
                failure.fatal |= restarted and is_exception_or_cause(head.depth) and not head.attempt and head.has_stack
                return
            if landmark.kind == "ready" and not (failure.fatal or head.has_stack or head.line.from_kubernetes):
                is_of_the_start = not is_unknown_exception(head.depth) and not is_failed_request(head.depth)
                if failure.standing is Standing.FAILURE and is_of_the_start and not failure.model:
                    failure.standing = Standing.CLUE
                return

    def follows_asked_stop(self, failure: Failure) -> bool:
        """Servers log their stop after a crash too, so it was asked for only if nothing fatal led up to it."""
        line = min((failure.head, *failure.others), key=_line_index).line
        stop = None
        for landmark in reversed(
            self._landmarks_between(line.index - REACH, line.index, line, ("stops", *_TURNING_POINTS))
        ):
            if landmark.kind != "stops":
                break
            if landmark.hit and "for_any_reason" not in landmark.hit.groups:
                stop = landmark.line.index
        if stop is None:
            return False
        readied = [landmark.line.index for landmark in self._landmarks_between(stop - NEAR, stop, line, ("ready",))]
        since = max(readied, default=stop - NEAR)
        before = slice(*(bisect_left(self.findings, index, key=_line_index) for index in (since, stop)))
        return not any(finding.fatal or _may_end_a_process(finding) for finding in self.findings[before])

    def _was_survived(self, deeper: Finding, finding: Finding) -> bool:
        """What a start survived explains nothing after it."""
        comes_first = deeper.line.index < finding.line.index
        return comes_first and not deeper.fatal and not deeper.model and self._separated(finding, deeper, ("ready",))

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
        own_rank = rank(finding)
        for step in (1, -1):
            for other in _outwards(alike, at, step):
                if self._separated(finding, other, (*_BARRIERS, "attempts")):
                    break
                if rank(other) == own_rank and not finding.echo:
                    break  # The same voice again is another failure, and later echoes are that one's.
                if rank(other) > own_rank and may_echo(finding, other):
                    return other
        return None

    def _explanation(self, at: int) -> Finding | None:
        """Finds the nearest deeper finding that explains this one. One in the same second is nearer than any other."""
        finding = self.findings[at]
        found: list[Finding] = []
        reach = REACH
        for step in (-1, 1):
            for other in _outwards(self.findings, at, step, reach):
                if other.key != finding.key and explains(other, finding):
                    if not self._separated(finding, other, _BARRIERS) and not self._was_survived(other, finding):
                        found.append(other)
                        # Look on the other side only as far as a nearer explanation could be.
                        reach = min(REACH, finding.last - finding.line.index + gap(finding, other) + self._longest_lead)
                    break
        return min(found, key=lambda other: (not within(finding, other, _AT_ONCE), gap(finding, other)), default=None)

    def _predecessor(self, at: int, echoes: dict[Finding, Finding]) -> Finding | None:
        """An unknown error that comes right after another is its consequence, unless they keep coming."""
        finding = self.findings[at]
        if at == 0 or finding.cause or finding.attempt or is_symptom(finding.depth) or finding.line.from_kubernetes:
            return None
        before = self.findings[at - 1]
        if before.depth != finding.depth or before in echoes or not compatible(finding, before):
            return None
        if any(other.key == finding.key for other in self.findings[max(0, at - 4) : at] if gap(finding, other) < REACH):
            return None
        close = within(finding, before, Distance(ADJACENT if finding.has_stack else 1, 1))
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


def _is_crash(finding: Finding) -> bool:
    return bool(finding.cause and finding.cause.id == _CRASH) and not finding.line.from_kubernetes


def _may_end_a_process(finding: Finding) -> bool:
    return finding.standing is Standing.FAILURE and not finding.attempt and not is_client(finding)


def _outwards(findings: list[Finding], at: int, step: int, reach: int = REACH) -> Iterator[Finding]:
    """Gives the neighbours on one side, nearest first, apart from those of another scope or model."""
    finding = findings[at]
    index = finding.line.index
    stop = max(-1, at - _MOST_NEIGHBOURS) if step < 0 else min(len(findings), at + _MOST_NEIGHBOURS)
    for position in range(at + step, stop, step):
        other = findings[position]
        if (other.line.index - index) * step > reach:
            return
        if compatible(finding, other):
            yield other
