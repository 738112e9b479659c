"""Takes a stretch of one run through the steps that look at lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from functools import lru_cache

from classifier.catalog import Catalog
from classifier.failures import fingerprint_v1
from classifier.failures.diagnose import ERROR_LINE_DEPTH, Finding, Landmark, Standing, diagnose
from classifier.failures.facts import complete_facts
from classifier.failures.join import Failure, join
from classifier.failures.tally import Pack, Reading
from classifier.lines import stacks
from classifier.lines.assemble import assemble
from classifier.lines.line import Line
from classifier.lines.sift import Sifted, Window
from classifier.lines.unwrap import Unwrapped
from classifier.reading.reach import GAP, MARGIN, QUIET, REACH
from classifier.records import EPISODE_GAP, Evidence, Link, Mark, Position, Role, Sample, Tally
from classifier.records import merge_collected as merge
from ingest.timestamps import SECOND

_EVIDENCE_CHARS = 1500
_SYMPTOM_CHARS = 300
MOST_SYMPTOMS = 8
_AND_THE_MODEL = ", and the model"
_MOST_FRAMES = 60
_STORED_MARKS = ("starts", "ready", "stops", "loading", "loaded", "scheduled", "status")


def read(parts: Sequence[Sifted], wanted: range, catalog: Catalog) -> list[Reading]:
    """Reads consecutive chunks, and gives what starts in each of the `wanted` ones.

    The others are context: there must be MARGIN lines of it on each side, or all that the run has.
    """
    window = Window(parts)
    start, end = window.starts[wanted.start], window.starts[wanted.stop]
    readings = [Reading() for _ in wanted]
    hits = _in_reach(window.hits(start - MARGIN, end + MARGIN), start, end)
    if not hits:
        return readings
    source = Unwrapped(window, catalog)
    messages, prompts = assemble(source, hits, min(window.size, end + MARGIN), catalog)
    findings, landmarks = diagnose(messages, source, catalog)
    failures = join(findings, landmarks + [Landmark("prompt", Line(index, "")) for index in prompts])

    packs: dict[Hashable, Pack] = {}
    for failure in failures:
        index = failure.head.line.index
        if start <= index < end and (role := _role(failure)) is not None:
            which = bisect_right(window.starts, index) - 1
            fingerprint, grouped_by = _fingerprint(failure)
            time = failure.head.time
            key = (which, fingerprint, role, time // EPISODE_GAP)
            if (pack := packs.get(key)) is None:
                sample = _sample(failure, grouped_by, source, catalog)
                tally = Tally(fingerprint, role, time // EPISODE_GAP, sample, first=time, last=time)
                pack = packs[key] = Pack(tally, [])
                readings[which - wanted.start].packs.append(pack)
            elif (-failure.head.depth, time) < (-pack.tally.sample.depth, pack.tally.sample.time):
                pack.tally.sample = _sample(failure, grouped_by, source, catalog)
            _count(pack, failure, index - window.starts[which], parts[which].chunk.received)

    stored = [each for each in landmarks if each.kind in _STORED_MARKS and start <= each.line.index < end]
    ends = sorted(failure.head.last for failure in failures if _ends_a_life(failure)) if stored else []
    for landmark in stored:
        which = bisect_right(window.starts, landmark.line.index) - 1
        readings[which - wanted.start].marks.append(_mark(landmark, ends, source))
    readings[-1].open_ended = source.looked_past_end
    return readings


def _in_reach(hits: list[int], start: int, end: int) -> list[int]:
    """Leaves out the hits in the context that a gap keeps apart from the wanted lines."""
    first, last = bisect_left(hits, start), bisect_left(hits, end)
    while first and start - hits[first - 1] <= GAP:
        first -= 1
        start = hits[first]
    while last < len(hits) and hits[last] - end <= GAP:
        end = hits[last]
        last += 1
    return hits[first:last]


def _role(failure: Failure) -> Role | None:
    cause = failure.head.cause
    if failure.standing is Standing.FAILURE:
        return Role.ECHO if failure.head.echo else Role.FAILURE
    if failure.standing is Standing.IN_BURSTS or (failure.standing is Standing.CLUE and cause and cause.outbound):
        return Role.TENTATIVE
    return None


def _ends_a_life(failure: Failure) -> bool:
    head = failure.head
    is_clients = head.cause is not None and head.cause.impact == "client"
    telling = head.depth > ERROR_LINE_DEPTH and not head.attempt and not is_clients
    return failure.standing is Standing.FAILURE and (failure.fatal or telling)


def _fingerprint(failure: Failure) -> tuple[str, str]:
    """Gives the fingerprint, and what it is made of."""
    head = failure.head
    if head.cause:
        return _of_cause(
            head.cause.id, failure.model, *[(name, head.facts.get(name, "")) for name in head.cause.group_by]
        )
    model = _AND_THE_MODEL if failure.model else ""
    embedded = stacks.embedded_exception(head.core)
    exception = head.message.exception or (embedded["name"] if embedded else "")
    if head.message.frames and (exception or head.message.cut_short):
        fingerprint = fingerprint_v1.of_stack(exception, failure.model, head.message.frames)
        return fingerprint, f"the exception's type, its innermost frames{model}"
    return fingerprint_v1.of_message(head.core, failure.model), f"the message, apart from ids and numbers{model}"


@lru_cache(maxsize=1024)
def _of_cause(cause_id: str, model: str, *facts: tuple[str, str]) -> tuple[str, str]:
    named = "".join(f", the {name.replace('_', ' ')}" for name, _ in facts) + (_AND_THE_MODEL if model else "")
    return fingerprint_v1.of_cause(cause_id, model, dict(facts)), f"the cause{named}"


def _count(pack: Pack, failure: Failure, offset: int, received: int) -> None:
    head, tally = failure.head, pack.tally
    time, weight = head.time, head.line.weight
    tally.count += weight
    tally.fatal += weight * failure.fatal
    if time > tally.last:
        tally.last = time
    elif time < tally.first:
        tally.first = time
    if (seen := time if 0 < time < received else received) > tally.seen:
        tally.seen = seen
    for name in head.cause.collect if head.cause else ():
        if (value := head.facts.get(name)) and value not in tally.collected.get(name, ()):
            tally.collected = merge(tally.collected, {name: [value]})
    pack.failures.append((offset, time, weight))


def _sample(failure: Failure, grouped_by: str, source: Unwrapped, catalog: Catalog) -> Sample:
    head = failure.head
    members = [head, *failure.others]
    shown = _evidence_lines(failure)
    facts = head.facts
    if head.cause:
        for other in failure.others:
            facts = other.facts | facts if other.cause is head.cause else facts
        text = "\n".join(line.text for member in members[:20] for link in member.chain for line in link.lines)
        facts = complete_facts(head.cause.id, tuple(facts.items()), text[:32_000], catalog)
    consequences = [link.lines[0] for link in head.chain] + [
        other.line for other in failure.others if other.key != head.key
    ]
    symptoms = {
        fingerprint_v1.mask_ids(line.text): line.text.strip()[:_SYMPTOM_CHARS]
        for line in consequences
        if not any(line is other for other in shown)
    }
    traced = next((member for member in members if member.has_stack), head)
    return Sample(
        cause=head.cause.id if head.cause else "unknown",
        depth=head.depth,
        time=head.time,
        position=_position(head.line.index, source),
        evidence=[_evidence(line, head.time, source) for line in shown],
        message=head.core[:_SYMPTOM_CHARS],
        grouped_by=grouped_by,
        facts={name: value for name, value in facts.items() if name != "model"},
        symptoms=list(symptoms.values())[:MOST_SYMPTOMS],
        chain=[
            Link(link.lines[0].text.strip()[:_EVIDENCE_CHARS], link.frames[-_MOST_FRAMES:])
            for link in (traced.chain[:6] if traced.has_stack else ())
        ],
        model=failure.model,
        runtime=next((member.runtime for member in members if member.runtime), ""),
        from_kubernetes=head.line.from_kubernetes,
        routine=head.routine,
        has_stack=traced.has_stack,
        until=head.signature.until if head.signature else "",
    )


def _evidence_lines(failure: Failure) -> list[Line]:
    head = failure.head
    first = head.message.lines[0]
    if head.cause:
        agreeing = head.agreeing + [other.line for other in failure.others if _adds_to(other, head)]
        return sorted([*([first] if head.line is not first else []), head.line, *agreeing[:1]], key=lambda x: x.index)
    more = [line for line in head.message.lines[1:] if line.text.strip() not in ("", "At:")]
    own = [first, *more[: 2 if len(first.text) < 100 or first.text.rstrip().endswith(":") else 0]]
    if head.message.assertion:
        own.append(head.message.assertion)
    # With no cause to go by, the errors that came with it may tell as much.
    peers = [other.line for other in failure.others if other.depth >= ERROR_LINE_DEPTH and other.key != head.key]
    distinct = {fingerprint_v1.mask_ids(line.text): line for line in reversed(peers)}
    return own + sorted(distinct.values(), key=lambda line: line.index)[:2]


def _adds_to(other: Finding, head: Finding) -> bool:
    return other.cause is head.cause and other.signature is not head.signature and not other.echo


def _evidence(line: Line, time: int, source: Unwrapped) -> Evidence:
    part, offset = source.window.locate(line.index)
    text = (line.label + line.text).strip()
    if len(text) > _EVIDENCE_CHARS:
        text = f"{text[: _EVIDENCE_CHARS // 2]} … {text[-_EVIDENCE_CHARS // 2 :]}"
    number = part.chunk.numbers[offset] if part.chunk.numbers else 0
    return Evidence(text, source.own_time(line.index) or time, part.chunk.origin.source, number)


def _position(index: int, source: Unwrapped) -> Position:
    part, offset = source.window.locate(index)
    return *part.chunk.order, offset


def _mark(landmark: Landmark, failure_ends: list[int], source: Unwrapped) -> Mark:
    assert landmark.hit
    index = landmark.line.index
    mark = Mark(landmark.kind, _position(index, source), source.time(index), landmark.hit.rule.runtime)
    mark.facts, mark.received = landmark.hit.groups, source.received(index)
    if landmark.kind == "starts":
        below = range(index, index + QUIET)
        mark.time = next(filter(None, map(source.own_time, below)), 0)
        mark.banner = f"{landmark.hit.rule.pattern.match} {landmark.line.scope}"
        mark.last_step = _last_step(index, mark.time, source)
        before = bisect_right(failure_ends, index)
        mark.after_failure = before > 0 and index - failure_ends[before - 1] <= REACH
    return mark


def _last_step(start: int, start_time: int, source: Unwrapped) -> Evidence | None:
    lines = [source.stripped(index) for index in range(start - 1, max(-1, start - QUIET), -1)]
    logged = [line for line in lines if line.begins] or [line for line in lines if any(map(str.isalpha, line.text))]
    # A server may log a few lines of its new life before its banner.
    earlier = [line for line in logged[:10] if start_time - source.time(line.index) > 2 * SECOND]
    line = next(iter(earlier or logged), None)
    return _evidence(line, source.time(line.index), source) if line else None
