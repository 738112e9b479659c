"""Brings a database's schema up to date."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

import migrations
from store.alerts import tables as _alert_tables  # noqa: F401 (adds them to the metadata)
from store.baselines import tables as _baseline_tables  # noqa: F401
from store.database import locks
from store.database.connection import StoreError
from store.database.tables import metadata as metadata
from store.logs import arrivals as _arrivals_index  # noqa: F401
from store.outages import tables as _outage_tables  # noqa: F401
from store.purging import tables as _purge_tables  # noqa: F401
from store.reports import tables as _report_tables  # noqa: F401
from store.teaching import tables as _teaching_tables  # noqa: F401

OLDEST_POSTGRES = 14


def upgrade(engine: sa.Engine, revision: str = "head") -> None:
    """Replicas that start together take turns, and the first does the work."""
    with engine.begin() as connection:
        _check_server(connection)
        lock_schema(connection)
        if not is_current(connection):
            config = _config()
            config.attributes["connection"] = connection
            command.upgrade(config, revision)


def is_current(connection: sa.Connection) -> bool:
    """Raises StoreError if a newer whydown has been here."""
    scripts = ScriptDirectory.from_config(_config())
    current = MigrationContext.configure(connection).get_current_revision()
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise StoreError(
            f"the database's schema (revision {current}) is newer than this whydown, which knows up to "
            f"{scripts.get_current_head()}; upgrade whydown, or restore a backup from before the upgrade"
        )
    return current == scripts.get_current_head()


def lock_schema(connection: sa.Connection) -> None:
    locks.take(connection, locks.SCHEMA)


def migration_options() -> dict[str, Any]:
    def is_ours(name: str | None, kind: str, _parents: object) -> bool:
        return not (kind == "table" and (name or "").startswith("chunks_"))

    return {"target_metadata": metadata, "include_name": is_ours, "compare_server_default": True}


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config


def _check_server(connection: sa.Connection) -> None:
    version = int((connection.dialect.server_version_info or (0,))[0])
    if version < OLDEST_POSTGRES:
        raise StoreError(f"whydown needs Postgres {OLDEST_POSTGRES} or newer, and this server is {version}")
    encoding = connection.scalar(sa.text("SHOW server_encoding"))
    if encoding != "UTF8":
        raise StoreError(f"the database's encoding is {encoding}; create one with ENCODING 'UTF8' TEMPLATE template0")
