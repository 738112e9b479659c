"""What the subcommands that talk to a server share."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import fail, inherited

if TYPE_CHECKING:
    from whydown.client import Client

DEFAULT_URL = "http://127.0.0.1:8400"
ServerUrl = Annotated[
    str, typer.Option("--url", "--server", envvar="WHYDOWN_URL", callback=inherited, help="The whydown server.")
]
ServerToken = Annotated[
    str | None, typer.Option("--token", envvar="WHYDOWN_TOKEN", callback=inherited, help="A token for it.")
]
CaFile = Annotated[
    Path | None,
    typer.Option("--ca-file", envvar="WHYDOWN_CA_FILE", callback=inherited, help="The authority of its certificate."),
]
ClusterName = Annotated[
    str | None, typer.Option("--cluster", envvar="WHYDOWN_CLUSTER", help="Keeps clusters on one server apart.")
]


def client_or_fail(url: str, token: str | None, ca_file: Path | None) -> "Client":
    from whydown.client import Client, ServerError

    try:
        return Client(url, token, ca_file)
    except ServerError as error:
        fail(error)


@contextlib.contextmanager
def talking_to(url: str, token: str | None, ca_file: Path | None) -> Iterator["Client"]:
    """A refusal, or no answer, ends the command with a message."""
    from whydown.client import ServerError

    try:
        yield client_or_fail(url, token, ca_file)
    except ServerError as error:
        fail(error)


def span_or_fail(given: str) -> timedelta:
    from whydown.environment import parse_span

    try:
        span: timedelta = parse_span(given)
    except ValueError as error:
        fail(f"{given!r} {error}")
    return span


def moment_or_fail(given: str | None) -> str | None:
    """Turns a span into the time that long ago. Anything else is for the server to judge."""
    return (datetime.now(UTC) - span_or_fail(given)).isoformat() if given and given[-1] in "smhd" else given
