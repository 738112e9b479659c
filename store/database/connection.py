"""Connects to Postgres."""

import contextlib
import os
import re
import socket
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import msgspec
import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from ingest.timestamps import from_datetime

OUTAGES = (sa.exc.DBAPIError, sa.exc.TimeoutError, psycopg.Error)
"""What the database raises when it is down, full, read-only or out of connections."""
FAULTS = (sa.exc.DataError, sa.exc.IntegrityError, psycopg.DataError, psycopg.IntegrityError)
"""Those among them that are about what was sent, and will not pass with time."""
_RIGHTS_HINT = (
    "whydown's role must own its tables and be able to create more: as an administrator of that database, run"
    " GRANT USAGE, CREATE ON SCHEMA public TO the role, or give it a schema of its own name"
)
# Several hosts, a socket's folder in %2F, or `host=db dbname=whydown`.
_ONLY_FOR_LIBPQ = re.compile(r"postgres[\w+]*://(?:[^@]*@)?[^/?@]*[,%][^@]*$|\s*\w+\s*=")


class StoreError(Exception):
    """The database cannot be used. The message says what to do about it."""


def create_engine(url: str | sa.URL) -> sa.Engine:
    parsed, given = _read_url(url)
    defaults = {
        "application_name": "whydown",
        "client_encoding": "utf8",
        "connect_timeout": 5,
        # A server that vanishes without closing its connections is noticed within half a minute.
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 30_000,
    }
    options = {name: value for name, value in defaults.items() if name not in parsed.query}
    engine = sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        # Prepared statements do not pass an older PgBouncer.
        connect_args={**options, **given, "prepare_threshold": None},
        json_serializer=msgspec.json.encode,
        json_deserializer=msgspec.json.decode,
        pool_pre_ping=True,
        pool_size=5,
        max_overflow=5,
        pool_timeout=10,
        hide_parameters=True,
    )
    sa.event.listen(engine, "connect", _ask_for_keepalives)
    sa.event.listen(engine, "handle_error", _give_up_if_stuck)
    return engine


def with_own_connections(engine: sa.Engine) -> sa.Engine:
    """Gives an engine for the same database, which no user of the first can leave without a connection."""
    other = sa.Engine(engine.pool.recreate(), engine.dialect, engine.url, hide_parameters=True)
    sa.event.listen(engine, "engine_disposed", lambda _: other.dispose())
    return other


def _read_url(url: str | sa.URL) -> tuple[sa.URL, dict[str, Any]]:
    """Gives what SQLAlchemy can read of it, and what goes straight to libpq."""
    try:
        if isinstance(url, str) and _ONLY_FOR_LIBPQ.match(url):
            return sa.URL.create("postgresql"), conninfo_to_dict(re.sub(r"^(\w+)\+\w+://", r"\1://", url))
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, psycopg.ProgrammingError, ValueError):
        # Their messages may quote the password.
        raise StoreError("the database URL is not of the form postgresql://user:password@host:5432/name") from None
    if parsed.get_backend_name() not in ("postgres", "postgresql"):
        raise StoreError(f"the database must be Postgres, not {parsed.get_backend_name()}")
    return parsed, {}


def _ask_for_keepalives(connection: psycopg.Connection[Any], _record: object) -> None:
    """Left to itself, Postgres keeps the locks of a client whose machine has vanished for two hours."""
    connection.execute(
        "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
        " SET tcp_user_timeout = 30000"
    )
    connection.commit()


def _give_up_if_stuck(context: sa.engine.ExceptionContext) -> None:
    """A connection that ends inside `executemany` stays in pipeline mode, where it seems open but cannot roll back."""
    error = context.original_exception
    if isinstance(error, psycopg.OperationalError) and "pipeline mode" in str(error):
        context.is_disconnect = True


def limit_silence(connection: sa.Connection, seconds: float, then: str = "") -> None:
    """Has Postgres end this transaction if it falls silent. Keepalives miss a frozen process, and stop at a proxy."""
    connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = {round(seconds * 1000)}; {then}")


@contextlib.contextmanager
def confirmed_transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """Raises if the wait for a synchronous standby is cancelled, which Postgres calls a success with a warning."""
    warnings: list[str] = []

    def listen(notice: psycopg.errors.Diagnostic) -> None:
        # The text depends on the server's language, and has no code of its own.
        if notice.source_function == "SyncRepWaitForLSN":
            warnings.append(str(notice.message_primary))

    with engine.connect() as connection:
        driver = _driver_of(connection)
        driver.add_notice_handler(listen)
        try:
            with connection.begin():
                yield connection
        finally:
            driver.remove_notice_handler(listen)
    if warnings:
        raise psycopg.OperationalError(warnings[0])


def break_off(connection: sa.Connection) -> None:
    """Cancels, from another thread, the query that is running and any that would follow."""
    with contextlib.suppress(psycopg.Error, sa.exc.SQLAlchemyError, OSError):
        driver = _driver_of(connection)
        with socket.socket(fileno=os.dup(driver.fileno())) as own:
            driver.cancel_safe(timeout=5)
            own.shutdown(socket.SHUT_RDWR)


def cursor_of(connection: sa.Connection) -> psycopg.Cursor[tuple[Any, ...]]:
    """Gives the driver's own binary cursor in the same transaction, for bulk work."""
    return _driver_of(connection).cursor(binary=True)


def _driver_of(connection: sa.Connection) -> psycopg.Connection[tuple[Any, ...]]:
    return cast("psycopg.Connection[tuple[Any, ...]]", connection.connection.driver_connection)


def columns(rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    """Turns rows into the arrays that `unnest` takes."""
    return [list(column) for column in zip(*rows, strict=True)]


def reason(error: BaseException) -> str:
    """Gives the database's own words, without the statement."""
    cause = getattr(error, "orig", None) or error
    if isinstance(cause, psycopg.errors.InsufficientPrivilege | psycopg.errors.InvalidSchemaName):
        return f"{cause.diag.message_primary}. {_RIGHTS_HINT}"
    return " ".join(str(cause).split())[:300]


def now_of(connection: sa.Connection) -> int:
    """Gives the transaction's time in microseconds. The database's is the one clock that all replicas share."""
    return from_datetime(next(cursor_of(connection).execute("SELECT now()"))[0])
