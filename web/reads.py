"""Keeps readers from crowding out ingest: a few are served at once, for a limited time and while they wait."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

import sqlalchemy as sa
from fastapi import HTTPException
from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from store.database.connection import OUTAGES, break_off
from web.problems import problem_of, problem_response
from web.security.perimeter import PROBES

WAIT_SECONDS = READ_SECONDS = 30.0
# Searches have turns of their own, so that a page opens however many of them wait.
_PAGES_AT_ONCE, _SEARCHES_AT_ONCE = 4, 1
# Reads that run together are no faster, and each slows ingest. So the next starts only beside one that is slow.
_HEAD_START_SECONDS = 0.25
_TOO_LONG = "the query took too long; narrow it"
_EXEMPT = (*PROBES, "/metrics", "/static/", "/mcp")


class _Read:
    def __init__(self) -> None:
        self.is_given_up = False
        self.connection: sa.Connection | None = None
        self.lock = threading.Lock()
        """Keeps a connection from going back to the pool while it is being broken off."""

    def give_up(self) -> None:
        with self.lock:
            self.is_given_up = True
            if self.connection:
                break_off(self.connection)


_current: ContextVar[_Read | None] = ContextVar("read", default=None)


@contextlib.contextmanager
def until_given_up(connection: sa.Connection) -> Iterator[None]:
    """Lets the request's queries be cancelled."""
    read = _current.get() or _Read()
    with read.lock:
        if read.is_given_up:
            raise HTTPException(503, _TOO_LONG)
        read.connection = connection
    try:
        yield
    except OUTAGES:
        if not read.is_given_up:
            raise
    finally:
        with read.lock:
            read.connection = None
    if read.is_given_up:
        connection.invalidate()
        raise HTTPException(503, _TOO_LONG)


class ReadGate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._pages, self._searches = asyncio.Semaphore(_PAGES_AT_ONCE), asyncio.Semaphore(_SEARCHES_AT_ONCE)
        self._head_start = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] not in ("GET", "HEAD") or scope["path"].startswith(_EXEMPT):
            await self._app(scope, receive, send)
        else:
            await self._in_turn(scope, receive, send)

    async def _in_turn(self, scope: Scope, receive: Receive, send: Send) -> None:
        turns = self._searches if _is_search(scope) else self._pages
        left, turn = asyncio.create_task(_leaving(receive)), asyncio.create_task(turns.acquire())
        try:
            await asyncio.wait([left, turn], timeout=WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            reply = await self._answer(scope, left) if turn.done() and not left.done() else None
        finally:
            left.cancel()
            if not turn.cancel():
                turns.release()
        if reply is None:
            busy = HTTPException(503, "too many readers are waiting; try again shortly")
            await problem_response(problem_of(busy))(scope, receive, send)
        # Sent after its turn, which a slow client could otherwise keep.
        for message in reply or ():
            await send(message)

    async def _answer(self, scope: Scope, left: asyncio.Task[None]) -> list[Message]:
        reply: list[Message] = []

        async def no_body() -> Message:
            return {"type": "http.request"}

        async def keep(message: Message) -> None:
            reply.append(message)

        async def answer() -> None:
            _current.set(read)
            await self._app(scope, no_body, keep)

        async with self._head_start:
            read, answering = _Read(), asyncio.create_task(answer())
            await asyncio.wait([answering], timeout=_HEAD_START_SECONDS)
        await asyncio.wait([left, answering], timeout=READ_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            await asyncio.to_thread(read.give_up)
        await answering
        return reply


def _is_search(scope: Scope) -> bool:
    return scope["path"].endswith("/logs") and bool(QueryParams(scope["query_string"]).get("q"))


async def _leaving(receive: Receive) -> None:
    """Returns when the client has hung up."""
    while (await receive())["type"] != "http.disconnect":
        pass
