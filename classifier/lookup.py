"""Finds causes by what someone types: a few words, or a piece of an error."""

from classifier.catalog import Catalog, Cause
from classifier.scan import scan_text


def find_causes(query: str, catalog: Catalog) -> list[Cause]:
    """Gives the best first: what the classifier names, then what is described so, then what has it in its examples."""
    phrase = " ".join(query.strip(' "“”').lower().split())
    # A piece of an error has lost the level that made it count.
    named = {incident.cause.id for line in (query, f"ERROR: {query}") for incident in scan_text(line, catalog)}
    fits = [(_fit(cause, phrase, named), cause) for cause in catalog.causes.values()]
    return [cause for fit, cause in sorted(fits, key=lambda pair: pair[0], reverse=True) if any(fit)]


def _fit(cause: Cause, phrase: str, named: set[str]) -> tuple[bool, bool, float, bool]:
    name = f"{cause.id} {cause.summary}".lower()
    examples = [(each if isinstance(each, str) else each.log).lower() for each in cause.examples]
    return (
        cause.id in named,
        phrase in name,
        sum(phrase in example for example in examples) / max(1, len(examples)),
        all(word in f"{name} {cause.meaning.lower()}" for word in phrase.split()),
    )
