"""Advisory locks. They last for one transaction, so they pass through PgBouncer.

A worker shares the lanes of its batch, holds its pods while it reads, and holds its workloads while it writes. Whoever
holds a lane alone keeps the workers out of it. Take lanes, then workloads, then CHANGES, each in ascending order.
"""

import zlib
from collections.abc import Iterable

import sqlalchemy as sa

from ingest.chunk import Workload

LANES = 64
"""A lane is a set of namespaces. Its lock's key is its number."""
SCHEMA, PARTITIONS, CHANGES, RETENTION, ALERTS, RUNS = range(100, 106)
PODS, WORKLOADS = range(1000, 1256), range(2000, 2256)
"""Many share each of these keys, since Postgres has room for only some thousands of locks."""
_APPLICATION = 0x77687964


def lane_of(cluster: str, namespace: str) -> int:
    """A lane holds whole namespaces, because better facts may move a run from one workload to another."""
    return zlib.crc32(f"{cluster}\0{namespace}".encode()) % LANES


def of_workload(workload: Workload) -> int:
    return WORKLOADS[zlib.crc32("\0".join(workload).encode()) % len(WORKLOADS)]


def take(connection: sa.Connection, *keys: int) -> None:
    query = "SELECT pg_advisory_xact_lock(:application, key) FROM unnest(CAST(:keys AS int[])) AS key"
    connection.execute(sa.text(query), {"keys": sorted(set(keys)), "application": _APPLICATION})


def sharing(key: int) -> str:
    """Gives the statement that takes a lock in shared mode."""
    return f"SELECT pg_advisory_xact_lock_shared({_APPLICATION}, {key})"


def try_take(connection: sa.Connection, keys: Iterable[int]) -> list[int]:
    """Gives the keys that it got."""
    return _try(connection, "pg_try_advisory_xact_lock", keys)


def try_share(connection: sa.Connection, keys: Iterable[int]) -> list[int]:
    """Gives the keys that it got. It gets none that someone is waiting to take, so they do not wait for long."""
    return _try(connection, "pg_try_advisory_xact_lock_shared", keys)


def _try(connection: sa.Connection, function: str, keys: Iterable[int]) -> list[int]:
    query = f"SELECT key FROM unnest(CAST(:keys AS int[])) AS key WHERE {function}(:application, key)"
    return list(connection.scalars(sa.text(query), {"keys": sorted(set(keys)), "application": _APPLICATION}))


def sharers(connection: sa.Connection, key: int) -> set[str]:
    """Names the transactions that hold a lock in shared mode."""
    query = """
        SELECT virtualtransaction FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database()
        WHERE (locktype, mode, granted) = ('advisory', 'ShareLock', true)
            AND (classid::int8, objid::int8) = (:application, :key)
    """
    return set(connection.scalars(sa.text(query), {"application": _APPLICATION, "key": key}))
