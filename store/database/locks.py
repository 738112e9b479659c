"""Advisory locks. They last for one transaction, so they pass through PgBouncer.

Take lanes before CHANGES, and lanes in ascending order.
"""

import zlib
from collections.abc import Iterable

import sqlalchemy as sa

LANES = 64
"""A lane is a set of namespaces that one worker classifies at a time. Its lock's key is its number."""
SCHEMA, PARTITIONS, CHANGES, RETENTION, ALERTS, RUNS = range(100, 106)
_APPLICATION = 0x77687964


def lane_of(cluster: str, namespace: str) -> int:
    """A lane holds whole namespaces, because better facts may move a run from one workload to another."""
    return zlib.crc32(f"{cluster}\0{namespace}".encode()) % LANES


def take(connection: sa.Connection, *keys: int) -> None:
    for key in sorted(set(keys)):
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_APPLICATION, key)))


def sharing(key: int) -> str:
    """Gives the statement that takes a lock in shared mode."""
    return f"SELECT pg_advisory_xact_lock_shared({_APPLICATION}, {key})"


def try_take(connection: sa.Connection, keys: Iterable[int]) -> list[int]:
    """Gives the keys that it got."""
    query = "SELECT key FROM unnest(CAST(:keys AS int[])) AS key WHERE pg_try_advisory_xact_lock(:application, key)"
    return list(connection.scalars(sa.text(query), {"keys": sorted(set(keys)), "application": _APPLICATION}))


def sharers(connection: sa.Connection, key: int) -> set[str]:
    """Names the transactions that hold a lock in shared mode."""
    query = """
        SELECT virtualtransaction FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database()
        WHERE (locktype, mode, granted) = ('advisory', 'ShareLock', true)
            AND (classid::int8, objid::int8) = (:application, :key)
    """
    return set(connection.scalars(sa.text(query), {"application": _APPLICATION, "key": key}))
