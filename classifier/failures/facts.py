"""Extracts the facts that a cause's title and remedy are filled in with."""

from collections.abc import Sequence
from functools import lru_cache

from classifier.catalog import Catalog, Cause, Hit
from classifier.catalog.schema import Signature
from classifier.catalog.templates import render

Facts = dict[str, str]
_LONGEST_FACT = 300


def facts_of(cause: Cause, hits: Sequence[Hit], context: str, catalog: Catalog) -> Facts:
    """Takes the cause's hits in one message, best first. The result is shared, and must not be changed."""
    found: Facts = {}
    for hit in hits:
        fixed = hit.rule.pattern.facts if isinstance(hit.rule.pattern, Signature) else {}
        found = {name: str(value) for name, value in fixed.items()} | hit.groups | found
    return complete_facts(cause.id, tuple(found.items()), context if cause.details else "", catalog)


@lru_cache(maxsize=2048)
def complete_facts(cause_id: str, known: tuple[tuple[str, str], ...], context: str, catalog: Catalog) -> Facts:
    """Adds what `details` find in the context, and what `derive` computes."""
    cause = catalog.causes[cause_id]
    facts = dict(known)
    for detail in cause.details if context else ():
        if found := catalog.search(detail, context):
            facts = {name: value for name, value in found.groupdict().items() if value} | facts
    return _derived(cause_id, tuple((name, value[:_LONGEST_FACT]) for name, value in facts.items()), catalog)


@lru_cache(maxsize=2048)
def _derived(cause_id: str, known: tuple[tuple[str, str], ...], catalog: Catalog) -> Facts:
    cause = catalog.causes[cause_id]
    facts = dict(known)
    for name, template in cause.derive.items():
        if value := render(template, cause.tables | facts):
            facts[name] = value
    return facts
