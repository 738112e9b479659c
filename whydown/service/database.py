"""Opens the database that the settings name, or else the embedded one."""

import contextlib
from collections.abc import Iterator

import sqlalchemy as sa

from store.database import schema
from store.database.connection import create_engine
from store.embedded import default_data_dir, embedded_postgres
from whydown.settings import Settings


@contextlib.contextmanager
def open_database(settings: Settings, *, migrate: bool = True) -> Iterator[sa.Engine]:
    with contextlib.ExitStack() as stack:
        data_dir = settings.data_dir or default_data_dir()
        engine = create_engine(
            settings.database_url or stack.enter_context(embedded_postgres(data_dir, settings.postgres_bin))
        )
        stack.callback(engine.dispose)
        if migrate:
            schema.upgrade(engine)
        yield engine
