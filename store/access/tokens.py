"""Access tokens and dashboard sessions. Only their digests are stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, get_args

import sqlalchemy as sa

from store.access.scope import EVERYTHING, Scope
from store.cursors import number_of
from store.database.tables import sessions, tokens

Permission = Literal["ingest", "read", "triage", "admin"]
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
SESSION_LIFE = timedelta(days=7)


@dataclass(frozen=True)
class Caller:
    name: str
    permissions: frozenset[str]
    scope: Scope = EVERYTHING

    def may(self, permission: Permission) -> bool:
        implied = {"admin", "triage"} if permission == "read" else {"admin"}
        return bool(self.permissions & {permission, *implied})


@dataclass
class Token:
    id: str
    name: str
    scopes: list[Permission]
    cluster: str | None
    namespaces: list[str]
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


def digest_of(secret: str) -> bytes:
    """A secret is random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def create_token(connection: sa.Connection, caller: Caller, life: timedelta | None = None) -> tuple[Token, str]:
    secret = "wd_" + secrets.token_urlsafe(32)
    insert = tokens.insert().values(
        digest=digest_of(secret),
        name=caller.name,
        scopes=sorted(caller.permissions),
        cluster=caller.scope.cluster,
        namespaces=list(caller.scope.namespaces),
        expires_at=None if life is None else sa.func.now() + life,
    )
    return _token(connection.execute(insert.returning(tokens)).mappings().one()), secret


def list_tokens(connection: sa.Connection) -> list[Token]:
    return [_token(row) for row in connection.execute(tokens.select().order_by(tokens.c.id)).mappings()]


def revoke_token(connection: sa.Connection, token_id: str) -> bool:
    revoked_at = sa.func.coalesce(tokens.c.revoked_at, sa.func.now())
    update = tokens.update().where(tokens.c.id == number_of(token_id)).values(revoked_at=revoked_at)
    return bool(connection.execute(update).rowcount)


def find_caller(connection: sa.Connection, digest: bytes) -> Caller | None:
    is_valid = tokens.c.revoked_at.is_(None) & sa.func.coalesce(tokens.c.expires_at > sa.func.now(), True)
    row = connection.execute(tokens.select().where(tokens.c.digest == digest, is_valid)).first()
    return Caller(row.name, frozenset(row.scopes), Scope(row.cluster, tuple(row.namespaces))) if row else None


def open_session(connection: sa.Connection, token_digest: bytes) -> str:
    secret = secrets.token_urlsafe(32)
    connection.execute(sessions.delete().where(sessions.c.expires_at < sa.func.now()))
    expires_at = sa.func.now() + SESSION_LIFE
    connection.execute(
        sessions.insert().values(digest=digest_of(secret), token_digest=token_digest, expires_at=expires_at)
    )
    return secret


def token_of_session(connection: sa.Connection, secret: str) -> bytes | None:
    current = (sessions.c.digest == digest_of(secret)) & (sessions.c.expires_at > sa.func.now())
    digest: bytes | None = connection.scalar(sa.select(sessions.c.token_digest).where(current))
    return digest


def close_session(connection: sa.Connection, secret: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.digest == digest_of(secret)))


def _token(row: sa.RowMapping) -> Token:
    fields = ("name", "scopes", "cluster", "namespaces", "created_at", "expires_at", "revoked_at")
    return Token(str(row["id"]), *(row[name] for name in fields))
