"""Works out who is calling."""

import asyncio
import base64
import contextlib
import ipaddress
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa
from fastapi import HTTPException, Request

from ingest.cleaning import clean_name
from store.access import tokens
from store.access.tokens import Caller, Permission
from web.security.given_tokens import GivenTokens

SESSION_COOKIE = "whydown_session"
_ANYONE = Caller("local user", frozenset({"admin"}))
_REMEMBERED_SECONDS = 1.0


@dataclass(frozen=True)
class Proxy:
    """A proxy that has signed the user in, and names them in a header."""

    header: str
    addresses: Sequence[ipaddress.IPv4Network | ipaddress.IPv6Network]
    permissions: frozenset[str]

    def caller(self, request: Request) -> Caller | None:
        with contextlib.suppress(ValueError):
            peer = ipaddress.ip_address(request.client.host if request.client else "")
            peer = getattr(peer, "ipv4_mapped", None) or peer
            if (name := request.headers.get(self.header)) and any(peer in network for network in self.addresses):
                return Caller(clean_name(name), self.permissions)
        return None


@dataclass
class Access:
    engine: sa.Engine
    required: bool = False
    given: GivenTokens = field(default_factory=GivenTokens)
    proxy: Proxy | None = None
    _shippers: dict[bytes, tuple[float, Caller]] = field(default_factory=dict)

    async def authorise(self, request: Request, permission: Permission) -> Caller:
        """If the database is down this raises its error, a 503. A 401 would make a shipper drop the batch."""
        secret = _presented(request.headers.get("authorization", ""))
        caller = await self._by_token(secret, is_shipper=permission == "ingest") if secret else None
        if not caller and self.proxy:
            caller = self.proxy.caller(request)
        if not caller and not secret and (session := request.cookies.get(SESSION_COOKIE)):
            caller = await asyncio.to_thread(self._by_session, session)
            if (
                caller
                and request.method not in ("GET", "HEAD")
                and not {"origin", "sec-fetch-site"} & set(request.headers)
            ):
                raise HTTPException(403, "a change that is made with a cookie needs an Origin header")
        if not caller and not self.required:
            return _ANYONE
        if not caller:
            raise HTTPException(
                401, "the token is unknown, expired or revoked" if secret else "this route needs a token"
            )
        if not caller.may(permission):
            raise HTTPException(403, f"this route needs the scope {permission}")
        return caller

    def sign_in(self, secret: str) -> str | None:
        """Gives a session's secret for a token that may read."""
        digest = tokens.digest_of(secret.strip())
        caller = self._find(digest)
        if not caller or not caller.may("read"):
            return None
        with self.engine.begin() as connection:
            return tokens.open_session(connection, digest)

    def sign_out(self, session: str) -> None:
        with self.engine.begin() as connection:
            tokens.close_session(connection, session)

    async def _by_token(self, secret: str, *, is_shipper: bool) -> Caller | None:
        digest = tokens.digest_of(secret)
        if given := self.given.find(digest):
            return given
        # Shippers may call a thousand times a second, so their tokens are cached.
        until, remembered = self._shippers.get(digest, (0, None))
        if is_shipper and time.monotonic() < until:
            return remembered
        if caller := await asyncio.to_thread(self._find, digest):
            self._shippers[digest] = time.monotonic() + _REMEMBERED_SECONDS, caller
        return caller

    def _by_session(self, session: str) -> Caller | None:
        with self.engine.connect() as connection:
            digest = tokens.token_of_session(connection, session)
        return self._find(digest) if digest else None

    def _find(self, digest: bytes) -> Caller | None:
        if given := self.given.find(digest):
            return given
        with self.engine.connect() as connection:
            return tokens.find_caller(connection, digest)


def _presented(authorization: str) -> str:
    """Basic carries the token as its password, or else as its user."""
    scheme, _, value = authorization.strip().partition(" ")
    if scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            user, _, password = base64.b64decode(value).decode().partition(":")
            return password or user
    return value.strip() if scheme.lower() == "bearer" else ""
