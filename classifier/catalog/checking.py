"""Runs each cause's examples and near misses through the whole classifier."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from classifier.catalog.compiled import Catalog
from classifier.catalog.loading import CORPUS, cause_files
from classifier.catalog.parsing import Where, locate, parse_files
from classifier.catalog.schema import Cause, Example
from classifier.catalog.templates import render
from classifier.incidents.explain import template_values
from classifier.scan import scan_text


def check_causes(folder: Path | None = None) -> tuple[int, list[str]]:
    """Checks a user's folder, or else the built-in causes. Gives how many files there are, and their problems."""
    built_in = cause_files(CORPUS / "causes")
    paths = cause_files(folder) if folder else built_in
    contents, problems = parse_files(
        built_in + paths if folder else paths, sorted((CORPUS / "runtimes").glob("*.yaml"))
    )
    catalog = Catalog(contents, "")
    seen: dict[str, Path] = {}
    for path in paths:
        if not any(problem.startswith(f"{path}:") for problem in problems):
            cause = catalog.causes[yaml.safe_load(path.read_bytes())["id"]]
            if seen.setdefault(cause.id, path) != path:
                problems.append(f"{locate(path, ['id'])}: {seen[cause.id]} has this id too")
            problems += [f"{locate(path, where)}: {what}" for where, what in cause_problems(cause, catalog)]
    return len(paths), problems


def cause_problems(cause: Cause, catalog: Catalog) -> Iterator[tuple[Where, str]]:
    if not cause.examples:
        yield ["id"], "there is no example"
    if not render(cause.remedy, template_values(cause, {}, {})):
        yield ["remedy"], "the remedy fails when the log gives no facts"
    for index, example in enumerate(map(_as_example, cause.examples)):
        incidents = scan_text(example.log, catalog)
        if not incidents or incidents[0].cause.id != cause.id:
            yield ["examples", index], f"the example gives {incidents[0].cause.id if incidents else 'no incident'}"
            continue
        found = {"model": incidents[0].model, **incidents[0].facts}
        for name, wanted in example.facts.items():
            if str(found.get(name)) != str(wanted):
                yield ["examples", index], f"the fact {name} is {found.get(name)!r}, not {wanted!r}"
        if not render(cause.remedy, template_values(cause, incidents[0].facts, {})):
            yield ["examples", index], "the remedy fails with this example's facts"
    for index, near_miss in enumerate(map(_as_example, cause.near_misses)):
        if any(incident.cause.id == cause.id for incident in scan_text(near_miss.log, catalog)):
            yield ["near_misses", index], "the near miss gives this cause"
    for index, signature in enumerate(cause.signatures):
        if catalog.slow_patterns & {signature.match, signature.with_, signature.unless}:
            yield ["signatures", index], "the pattern is too slow"


def _as_example(example: Example | str) -> Example:
    return Example(example) if isinstance(example, str) else example
