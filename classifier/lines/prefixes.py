"""Takes off the prefixes that the catalog describes.

Lines that differ only in their digits have the same prefixes, so those are matched once for each such layout.
A prefix's pattern must therefore treat all digits alike.
"""

import re
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.catalog.schema import Prefix
from classifier.lines.digits import LONGEST_REMEMBERED, zeroed
from classifier.lines.line import Line, level_named
from classifier.lines.wrappers import structured

_MOST_WRAPPERS = 12
_NOT_WORDS = re.compile(r"\d[\d\])]|[A-Z]{4} ?[\]:]")
_RECORD_START = re.compile(r'\{"\w+": ?.*\}\s*$|time=')
_FIELDS = {"rank": ("thread", "voice")}


class _Layout(Struct):
    line: Line
    """With the fields that are the same whatever the digits are."""
    layers_left: int
    cuts: list[tuple[str, str, slice]] = []
    """What to add to the other fields: some fixed text, then a part of the line."""
    start: int = 0
    """Where the message begins."""
    may_be_record: bool = False

    def add(self, field: str, found: re.Match[str], group: str | int, fixed: str = "") -> None:
        start, end = found.span(group)
        if "0" in found[group] or any(name == field for name, _, _ in self.cuts):
            self.cuts.append((field, fixed, slice(self.start + start, self.start + end)))
        else:
            setattr(self.line, field, getattr(self.line, field) + fixed + found[group])

    def set(self, field: str, found: re.Match[str], group: str | int) -> None:
        self.cuts = [cut for cut in self.cuts if cut[0] != field]
        setattr(self.line, field, "")
        self.add(field, found, group)


class _Prefixes:
    """Many prefix patterns as one, so that a layer costs one call."""

    def __init__(self, prefixes: list[tuple[Prefix, str]]) -> None:
        sources = [prefix.match.replace("(?P<", f"(?P<p{n}_") for n, (prefix, _) in enumerate(prefixes)]
        # An empty group at its end names each alternative. `re` can then rule most out by their first character.
        self.pattern = re.compile("|".join(f"(?:{source})(?P<p{n}>)" for n, source in enumerate(sources)))
        self._by_group = {
            f"p{n}": (prefix, runtime, [(name, f"p{n}_{name}") for name in re.findall(r"\(\?P<(\w+)>", prefix.match)])
            for n, (prefix, runtime) in enumerate(prefixes)
        }

    def apply(self, found: re.Match[str], layout: _Layout) -> None:
        line, which = layout.line, found.lastgroup or ""
        prefix, runtime, groups = self._by_group[which]
        if prefix.level:
            line.level, line.begins = level_named(prefix.level), True
        for name, group in groups:
            if not found[group]:
                continue
            if name == "level":
                line.level, line.begins = level_named(found[group]), True
                layout.add("voice", found, which, fixed=which)
            elif name in ("model", "label"):
                layout.set(name, found, group)
            else:
                for field in _FIELDS.get(name, (name,)):
                    layout.add(field, found, group)
        if prefix.repeats:
            layout.set("header", found, 0)
        line.runtime = runtime or line.runtime
        line.lends |= prefix.lends
        line.doubles |= prefix.doubles
        line.routine |= prefix.routine
        line.from_kubernetes |= prefix.from_kubernetes


def strip_prefixes(index: int, text: str, catalog: Catalog, layers: int = _MOST_WRAPPERS) -> Line:
    """Opens JSON and logfmt records too, as they may have prefixes both outside and inside."""
    layout = (_remembered if len(text) < LONGEST_REMEMBERED else _layout)(zeroed(text), layers, catalog)
    line = replace(layout.line, index=index, text=text[layout.start :])
    for field, fixed, part in layout.cuts:
        setattr(line, field, getattr(line, field) + fixed + text[part])
    if not layout.may_be_record:
        return line
    layers = layout.layers_left - 1 if structured.unwrap_record(line) else 0
    return line.around(strip_prefixes(index, line.text, catalog, layers))


def _layout(zeros: bytes, layers: int, catalog: Catalog) -> _Layout:
    removed, kept = _prefixes(catalog)
    layout, text = _Layout(Line(0, ""), layers), zeros.decode()
    while layout.layers_left:
        if (found := removed.pattern.match(text)) and (length := found.end()):
            removed.apply(found, layout)
        elif _is_indented_log_line(text, removed):
            length = len(text) - len(text.lstrip())
        else:
            layout.may_be_record = structured.may_be_record(text)
            break
        text = text[length:]
        layout.start += length
        layout.layers_left -= 1
    if not layout.may_be_record and (found := kept.pattern.match(text)):
        kept.apply(found, layout)
    return layout


_remembered = lru_cache(maxsize=8192)(_layout)


@cache
def _prefixes(catalog: Catalog) -> tuple[_Prefixes, _Prefixes]:
    """Gives those that are removed, and those that are kept."""
    # The formats that no one runtime owns are the least particular, so they are tried last.
    runtimes = sorted(catalog.runtimes, key=lambda runtime: not runtime.name)
    every = [(prefix, runtime.name) for runtime in runtimes for prefix in runtime.prefixes]
    return _Prefixes([each for each in every if not each[0].keep]), _Prefixes([each for each in every if each[0].keep])


def _is_indented_log_line(text: str, removed: _Prefixes) -> bool:
    """Indentation stays on code and stacks, which a prefix of mere words might match."""
    if not text[:1].isspace():
        return False
    text = text.lstrip()
    found = removed.pattern.match(text)
    return bool(_RECORD_START.match(text) or (found and _NOT_WORDS.search(found[0])))
