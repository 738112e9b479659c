"""Runs the revisions, on the connection that whydown gives or, under the `alembic` command, on one of its own."""

from alembic import context
from sqlalchemy import Connection

from store.database.schema import lock_schema, migration_options


def _run(connection: Connection) -> None:
    context.configure(connection=connection, **migration_options())
    with context.begin_transaction():
        context.run_migrations()


if context.is_offline_mode():
    context.configure(dialect_name="postgresql", literal_binds=True)
    with context.begin_transaction():
        context.run_migrations()
elif given := context.config.attributes.get("connection"):
    _run(given)
else:
    from whydown.service.database import open_database
    from whydown.settings import load_settings

    with open_database(load_settings(), migrate=False) as engine, engine.begin() as own:
        lock_schema(own)
        _run(own)
