"""Reads request bodies in bounded time and memory."""

import asyncio
import contextlib
import io
from collections.abc import Iterator

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ingest.limits import MAX_BODY_BYTES

STALL_SECONDS = 15.0
_UPLOAD_SECONDS = 300.0
_FORM_BYTES = 2**20
LOKI_PATH = "/loki/api/v1/push"
INGEST_PATHS = ("/api/v1/ingest/", "/v1/logs", LOKI_PATH)
_TAKES_LOGS = (*INGEST_PATHS, "/api/v1/diagnose", "/diagnose")
ARRIVED = "whydown.arrived"
"""A key that is set in the ASGI scope once the whole body has arrived. Reading it then needs no timeout."""


class Budget:
    """The bytes that requests may hold at once. Past it, the answer is 503, which shippers retry."""

    def __init__(self, size: int = MAX_BODY_BYTES * 3 // 2) -> None:
        self._size = size
        self._used = 0

    @contextlib.contextmanager
    def share(self) -> Iterator["Share"]:
        share = Share(self)
        try:
            yield share
        finally:
            share.resize(0)

    def change(self, old: int, new: int) -> None:
        # A request that is alone always fits, or it would be retried for ever.
        if new > old and self._used > old and self._used - old + new > self._size:
            raise HTTPException(503, "the server is overloaded; send this again shortly")
        self._used += new - old


class Share:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._size = 0

    def resize(self, size: int) -> None:
        self._budget.change(self._size, size)
        self._size = size


async def read_body(request: Request, share: Share) -> bytes:
    body = io.BytesIO()
    try:
        async for part in request.stream():
            share.resize(body.tell() + len(part))
            body.write(part)
    except ClientDisconnect:
        raise HTTPException(408, "the connection closed before the body had arrived") from None
    return body.getvalue()


class BodyLimits:
    """Refuses a body that is too large or stalls, whichever route reads it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        limit = MAX_BODY_BYTES if scope["path"].startswith(_TAKES_LOGS) else _FORM_BYTES
        declared = next((value for name, value in scope["headers"] if name == b"content-length"), b"")
        clock = asyncio.get_running_loop().time
        deadline, size, complete = clock() + _UPLOAD_SECONDS, 0, False

        def check(length: int) -> None:
            if length > limit:
                raise HTTPException(413, f"the body is larger than {limit // 2**20} MiB")

        async def in_time() -> Message:
            try:
                async with asyncio.timeout_at(min(deadline, clock() + STALL_SECONDS)):
                    return await receive()
            except TimeoutError:
                raise HTTPException(408, "the upload stalled", {"Connection": "close"}) from None

        async def limited() -> Message:
            nonlocal size, complete
            if complete:
                return await receive()
            check(int(declared) if declared.isdigit() else 0)
            message = await (receive() if ARRIVED in scope else in_time())
            size, complete = size + len(message.get("body", b"")), not message.get("more_body")
            check(size)
            return message

        return await self._app(scope, limited, send)
