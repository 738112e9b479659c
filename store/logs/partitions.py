"""The chunks' partitions, one for each day of arrival."""

from datetime import date, timedelta

import sqlalchemy as sa

from ingest.timestamps import to_datetime
from store.database import locks


def day_of(received: int) -> date:
    return to_datetime(received).date()


def name_of(day: date) -> str:
    return f"chunks_{day:%Y%m%d}"


def existing_days(connection: sa.Connection) -> list[date]:
    query = "SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = 'chunks'::regclass"
    return sorted(date.fromisoformat(name.removeprefix("chunks_")) for name in connection.scalars(sa.text(query)))


def ensure_partition(engine: sa.Engine, day: date) -> None:
    with engine.begin() as connection:
        locks.take(connection, locks.PARTITIONS)
        if day in existing_days(connection):
            return
        # Attaching a table, unlike creating a partition, does not stop readers and writers.
        name = name_of(day)
        connection.exec_driver_sql(f"CREATE TABLE {name} (LIKE chunks INCLUDING COMPRESSION INCLUDING STORAGE)")
        bounds = f"FROM ('{day}') TO ('{day + timedelta(days=1)}')"
        connection.exec_driver_sql(f"ALTER TABLE chunks ATTACH PARTITION {name} FOR VALUES {bounds}")


def table_days(connection: sa.Connection) -> list[date]:
    """Unlike `existing_days`, includes a table that was detached just before a crash."""
    query = "SELECT relname FROM pg_class WHERE relname ~ '^chunks_[0-9]{8}$' AND pg_table_is_visible(oid)"
    return sorted(date.fromisoformat(name.removeprefix("chunks_")) for name in connection.scalars(sa.text(query)))


def drop_partition(engine: sa.Engine, day: date) -> None:
    """Detaches it first, which waits for its readers and stops nobody."""
    name = name_of(day)
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        half_done = connection.scalar(
            sa.text(f"SELECT inhdetachpending FROM pg_inherits WHERE inhrelid = '{name}'::regclass")
        )
        detach = f"ALTER TABLE chunks DETACH PARTITION {name}"
        if half_done:
            # This form holds up a new day's partition while it waits, so it gives way, and is tried again.
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '3s'; {detach} FINALIZE")
        elif half_done is not None:
            connection.exec_driver_sql(f"{detach} CONCURRENTLY")
        connection.exec_driver_sql(f"DROP TABLE {name}")
