"""What the subcommands that talk to a server share."""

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
