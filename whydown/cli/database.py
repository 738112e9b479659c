"""What the subcommands that use the database share."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import fail

if TYPE_CHECKING:
    import sqlalchemy as sa

    from whydown.settings import Settings

DataDir = Annotated[Path | None, typer.Option(metavar="DIR", help="Where the embedded Postgres keeps its data.")]
DatabaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="Use this Postgres, not the embedded one.")]


def settings_or_fail(**flags: object) -> "Settings":
    """A flag overrides its variable. It is put in the environment, so that the worker process inherits it."""
    from whydown.settings import SettingsError, load_settings

    os.environ.update({f"WHYDOWN_{name.upper()}": str(value) for name, value in flags.items() if value is not None})
    try:
        return load_settings()
    except SettingsError as error:
        fail(error)


@contextlib.contextmanager
def database_or_fail(settings: "Settings") -> Iterator["sa.Engine"]:
    """Gives a migrated database. What goes wrong with it or with the settings ends the command with a message."""
    from store.database.connection import OUTAGES, StoreError, reason
    from whydown.service.database import open_database
    from whydown.settings import SettingsError

    try:
        with open_database(settings) as engine:
            yield engine
    except (StoreError, SettingsError) as error:
        fail(error)
    except OUTAGES as error:
        fail(f"the database cannot be used: {reason(error)}")
