"""Picks the lines that show a failure, and describes it in full as a sample."""

import re

from classifier.catalog import Catalog
from classifier.catalog.places import programs
from classifier.failures import fingerprint_v1
from classifier.failures.advice import advice_in
from classifier.failures.depth import is_symptom
from classifier.failures.diagnose import Finding
from classifier.failures.facts import complete_facts
from classifier.failures.join import Failure
from classifier.lines.line import Line
from classifier.lines.unwrap import Unwrapped
from classifier.records import Evidence, Link, Sample

_EVIDENCE_CHARS = 1500
_SYMPTOM_CHARS = 300
MOST_SYMPTOMS = 8
_MOST_FRAMES = 60
_PREFIX_CHARS = 400
_BARE_FIELD = re.compile(r"\s+\w+: \S+\s*")
"""Ray lists an actor's id and address before it says why the actor died."""


def sample_of(failure: Failure, grouped_by: str, source: Unwrapped, catalog: Catalog) -> Sample:
    head = failure.head
    members = [head, *failure.others]
    shown = _evidence_lines(failure)
    facts = head.facts if head.cause else _whereabouts(failure, source)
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
        position=source.window.position(head.line.index),
        evidence=[evidence_of(line, head.time, source) for line in shown],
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
        advice=advice_in("\n".join(line.text for link in head.chain[:3] for line in link.lines[:12])),
    )


def _whereabouts(failure: Failure, source: Unwrapped) -> dict[str, str]:
    """Notes what a verdict by place needs, and neither the evidence nor a stack will show."""
    facts = {"phase": "stopping"} if failure.stopping else {}
    line = failure.head.line
    if failure.head.has_stack or line.apart:
        return facts
    prefix = source.window.line(line.index)[:_PREFIX_CHARS].partition(line.text[:40] or "\n")[0]
    found = next(filter(None, (re.search(pattern, prefix) for pattern in programs().loggers)), None)
    return facts | found.groupdict() if found else facts


def _evidence_lines(failure: Failure) -> list[Line]:
    head = failure.head
    first = head.message.lines[0]
    if head.cause:
        agreeing = head.agreeing + [other.line for other in failure.others if _adds_to(other, head)]
        return sorted([*([first] if head.line is not first else []), head.line, *agreeing[:1]], key=lambda x: x.index)
    more = [line for line in head.message.lines[1:] if line.text.strip() not in ("", "At:", "Caused by:")]
    more = [line for line in more if not _BARE_FIELD.fullmatch(line.text)] or more
    own = [first, *more[: 2 if len(first.text) < 100 or first.text.rstrip().endswith(":") else 0]]
    own += [head.message.assertion] if head.message.assertion else head.message.last_code
    # With no cause to go by, the errors that came with it may tell as much. If it was cut, so may its symptoms.
    telling = [other for other in failure.others if head.message.cut_short or _tells_more(other, head)]
    peers = [other.line for other in telling if other.key != head.key]
    distinct = {fingerprint_v1.mask_ids(line.text): line for line in reversed(peers)}
    return own + sorted(distinct.values(), key=lambda line: line.index)[:2]


def _tells_more(other: Finding, head: Finding) -> bool:
    return not is_symptom(other.depth) or (other.has_stack and not head.has_stack)


def _adds_to(other: Finding, head: Finding) -> bool:
    return other.cause is head.cause and other.signature is not head.signature and not other.echo


def evidence_of(line: Line, time: int, source: Unwrapped) -> Evidence:
    part, offset = source.window.locate(line.index)
    text = (line.label + line.text).strip()
    if len(text) > _EVIDENCE_CHARS:
        text = f"{text[: _EVIDENCE_CHARS // 2]} … {text[-_EVIDENCE_CHARS // 2 :]}"
    number = part.chunk.numbers[offset] if part.chunk.numbers else 0
    return Evidence(text, source.own_time(line.index) or time, part.chunk.origin.source, number)
