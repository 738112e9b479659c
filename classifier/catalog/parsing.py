"""Parses and checks the catalog's files, and says on which line a problem is."""

import contextlib
import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import jinja2
import msgspec
import yaml

import corpus
from classifier.catalog import templates
from classifier.catalog.schema import Cause, Contents, Pattern, Runtime, patterns_of
from ingest.matching.cues import cues_of
from ingest.matching.sieve import escape

Where = Sequence[str | int]
_BUILT_IN = Path(corpus.__file__).parent / "causes"
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# These only describe a line that something else made a failure.
_PASSIVE_KINDS = ("harmless", "excused", "routine", "models", "fatal")


def parse_files(cause_paths: Sequence[Path], runtime_paths: Sequence[Path]) -> tuple[Contents, list[str]]:
    """Gives the sound files' contents, and the others' problems. Of two causes with one id, the later stays."""
    causes: dict[str, Cause] = {}
    built_in: dict[str, Cause] = {}
    contents = Contents([], [], {})
    problems: list[str] = []
    for path in (*cause_paths, *runtime_paths):
        try:
            document = yaml.load(path.read_bytes(), _LOADER)
            entry = msgspec.convert(document, Cause) if path in cause_paths else msgspec.convert(document, Runtime)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problems.append(f"{path}:{mark.line + 1 if mark else 1}: not YAML: {getattr(error, 'problem', error)}")
            continue
        except msgspec.ValidationError as error:
            problems.append(f"{locate(path, _where(str(error)))}: {error}")
            continue
        found = [f"{locate(path, where)}: {what}" for where, what in _problems(entry, contents.cues)]
        problems += found
        if not found and isinstance(entry, Cause):
            if path.is_relative_to(_BUILT_IN):
                built_in[entry.id] = entry
            else:
                _inherit_outage_keys(entry, document, built_in.get(entry.id))
            causes[entry.id] = entry
        elif not found and isinstance(entry, Runtime):
            contents.runtimes.append(entry)
    contents.causes = sorted(causes.values(), key=lambda cause: cause.id)
    contents.sifting_cues = _sifting_cues(contents)
    return contents, problems


def locate(path: Path, where: Where) -> str:
    """Gives `file:line` for a place in the document, or for the nearest one that exists."""
    node = yaml.compose(path.read_bytes(), _LOADER)
    line = 0
    for step in where:
        if isinstance(node, yaml.MappingNode) and (pair := next((p for p in node.value if p[0].value == step), None)):
            line, node = pair[0].start_mark.line, pair[1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line = node.start_mark.line
    return f"{path}:{line + 1}"


def _inherit_outage_keys(cause: Cause, given: Container[str], replaced: Cause | None) -> None:
    """A user's file may be older than these keys, when grouping went by the id."""
    if "shared" not in given:
        by_family: Literal["", "node"] = "node" if cause.id.startswith(("gpu.", "host.", "network.")) else ""
        cause.shared = replaced.shared if replaced else by_family
    if "outage" not in given and replaced:
        cause.outage = replaced.outage


def _sifting_cues(contents: Contents) -> list[str]:
    """Leaves out each plain cue that holds another. That is nearly half of them, and they would slow the sieve."""
    patterns: list[Pattern] = [signature for cause in contents.causes for signature in cause.signatures]
    patterns += [
        each for runtime in contents.runtimes for kind, each in patterns_of(runtime) if kind not in _PASSIVE_KINDS
    ]
    plain, others = {cue for pattern in patterns for cue in contents.cues[pattern.match]}, []
    for cue in (cue for runtime in contents.runtimes for cue in runtime.cues):
        if re.fullmatch(r"[\w :|]+", cue):
            plain.update(cue.lower().split("|"))
        else:
            others.append(cue)
    needed: list[str] = []
    for cue in sorted(sorted(plain), key=len):
        if not any(map(cue.__contains__, needed)):
            needed.append(cue)
    return [*map(escape, needed), *others]


def _where(error: str) -> Where:
    steps = re.findall(r"\w+", error.partition(" - at `$")[2]) + re.findall(r"unknown field `(\w+)`", error)
    return [int(step) if step.isdigit() else step for step in steps]


def _problems(entry: Cause | Runtime, cues: dict[str, list[str]]) -> Iterator[tuple[Where, str]]:
    if isinstance(entry, Runtime):
        for kind, pattern in patterns_of(entry):
            yield from _pattern_problems([kind], pattern, cues)
        traffic = [line.match for lines in entry.traffic.values() for line in lines]
        for key, patterns in (("chatter", entry.chatter), ("traffic", traffic)):
            for source in patterns:
                yield from _context_problems([key], source, {})
        return
    for index, signature in enumerate(entry.signatures):
        yield from _pattern_problems(["signatures", index], signature, cues)
    for index, detail in enumerate(entry.details):
        yield from _context_problems(["details", index], detail, cues)
    yield from _context_problems(["outage", "unknown_fallout"], entry.outage.unknown_fallout, {})
    sources: list[tuple[Where, str]] = [(["title"], entry.title), (["remedy"], entry.remedy)]
    for where, source in [*sources, *((["derive", name], source) for name, source in entry.derive.items())]:
        try:
            templates.compile_template(source, strict=False)
        except jinja2.TemplateSyntaxError as error:
            yield where, f"line {error.lineno} of the template: {error.message}"


def _pattern_problems(where: Where, pattern: Pattern, cues: dict[str, list[str]]) -> Iterator[tuple[Where, str]]:
    try:
        derived = cues_of(pattern.match)  # It checks the pattern too.
        cues[pattern.match] = [pattern.cue.lower()] if pattern.cue else derived
    except ValueError as error:
        yield [*where, "match"], f"{error}: {pattern.match}"
    for key, source in (("with", pattern.with_), ("unless", pattern.unless), ("thread", pattern.thread)):
        yield from _context_problems([*where, key], source, cues)


def _context_problems(where: Where, source: str, cues: dict[str, list[str]]) -> Iterator[tuple[Where, str]]:
    """Unlike `match`, a pattern that is run on a message's context need not have cues."""
    with contextlib.suppress(ValueError):
        cues.setdefault(source, cues_of(source))
    try:
        re.compile(source)
    except re.error as error:
        yield where, f"not a regular expression: {error}"
