"""The operator's rules: whose logs are kept, and what their workloads are called."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

import msgspec

from ingest.chunk import Basis, Origin, Run
from ingest.cleaning import clean_name

EXCLUDE_LABEL = "whydown.io/exclude"
"""whydown's own pods and its shipper's carry it, so that their logs do not feed back."""
_FIELDS = ("cluster", "namespace", "workload", "pod", "container")
_Rule = list[tuple[str, str]]


class Rules:
    """Each text is rules joined by `;`. A rule is conditions joined by `,`, such as `namespace=ml-*,label:tier=gpu`."""

    def __init__(self, include: str = "", exclude: str = "", workloads: str = "") -> None:
        """A rule for workloads ends with `=> NAME`. Raises ValueError for one that is not valid."""
        self._include = list(map(_rule, _split(include)))
        self._exclude = list(map(_rule, [*_split(exclude), f"label:{EXCLUDE_LABEL}=true"]))
        self._names = list(map(_naming_rule, _split(workloads)))
        self.keeps = lru_cache(maxsize=8192)(self._keeps)

    def named(self, run: Run, origin: Origin) -> Origin:
        if origin.basis is not Basis.OVERRIDE:
            for rule, name in self._names:
                if _matches(rule, run, origin):
                    return msgspec.structs.replace(origin, workload=name, basis=Basis.OVERRIDE)
        return origin

    def _keeps(self, run: Run, origin: Origin) -> bool:
        included = not self._include or any(_matches(rule, run, origin) for rule in self._include)
        return included and not any(_matches(rule, run, origin) for rule in self._exclude)


def _matches(rule: _Rule, run: Run, origin: Origin) -> bool:
    values = dict(zip(_FIELDS, (run.cluster, run.namespace, origin.workload, run.pod, run.container), strict=True))
    values |= {f"label:{name}": value for name, value in origin.labels}
    return all(name in values and fnmatchcase(values[name], pattern) for name, pattern in rule)


def _split(text: str) -> list[str]:
    return [rule for rule in re.split(r"[;\n]", text) if rule.strip()]


def _naming_rule(text: str) -> tuple[_Rule, str]:
    conditions, _, name = text.partition("=>")
    if not name.strip():
        raise ValueError(f"the rule {text.strip()!r} is not CONDITIONS => NAME")
    return _rule(conditions), clean_name(name.strip())


def _rule(text: str) -> _Rule:
    return list(map(_condition, text.split(",")))


def _condition(text: str) -> tuple[str, str]:
    name, equals, pattern = (part.strip() for part in text.partition("="))
    if not equals or not (name in _FIELDS or re.fullmatch(r"label:\S+", name)):
        raise ValueError(f"the condition {text.strip()!r} is not NAME=PATTERN, with {', '.join(_FIELDS)} or label:KEY")
    return name, pattern
