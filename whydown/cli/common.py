"""Options and error handling that the subcommands share."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from whydown.terminal.text import warn

if TYPE_CHECKING:
    from classifier.catalog import Catalog
    from classifier.classifier import Classifier


def is_typed(context: typer.Context, name: str) -> bool:
    """Says whether the value is from the command line, and not from a variable or a default."""
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def inherited(context: typer.Context, parameter: typer.CallbackParam, value: Any) -> Any:
    """Lets an option come before the subcommand too. Click's `default_map` would let the environment override it."""
    name = parameter.name or ""
    return context.parent.params.get(name, value) if context.parent and not is_typed(context, name) else value


CausesDir = Annotated[
    Path | None,
    typer.Option(
        "--causes", envvar="WHYDOWN_CAUSES_DIR", metavar="DIR", callback=inherited, help="A folder of your own causes."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", callback=inherited, help="Print JSON.")]


def fail(message: object) -> NoReturn:
    warn(message)
    raise typer.Exit(2)


def catalog_or_fail(own_causes: Path | None) -> "Catalog":
    from classifier.catalog import CatalogError, load_catalog

    try:
        return load_catalog(own_causes)
    except CatalogError as error:
        fail(f"the causes cannot be loaded:\n{error}")


def classifier_or_fail(own_causes: Path | None) -> "Classifier":
    from classifier.classifier import Classifier
    from whydown.environment import stalled_after_from_environment
    from whydown.second_opinion import LazySecondOpinion

    catalog, choice = catalog_or_fail(own_causes), os.environ.get("WHYDOWN_SECOND_OPINION")
    try:
        second_opinion = None if choice == "off" else LazySecondOpinion(catalog, Path(choice) if choice else None)
    except ValueError as error:
        fail(f"WHYDOWN_SECOND_OPINION: {error}")
    try:
        return Classifier(catalog, second_opinion, stalled_after_from_environment(os.environ))
    except ValueError as error:
        fail(error)


def comma_separated(given: list[str] | None) -> list[str]:
    """Gives the values of an option that may be repeated, or hold commas."""
    return [value.strip() for values in given or () for value in values.split(",")]


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
