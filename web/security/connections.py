"""Bounds what a connection may do before and after a request, where the application cannot see it."""

import asyncio
from http import HTTPStatus

from fastapi import HTTPException
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from web.problems import problem_of, problem_response
from web.receiving.bodies import ARRIVED, STALL_SECONDS

MAX_HEAD_BYTES = 2**16


class GuardedProtocol(HttpToolsProtocol):
    """uvicorn by itself waits for ever for a request's headers, and keeps any amount of them."""

    _head_timer: asyncio.TimerHandle | None = None
    _head_bytes: int | None = None
    """The bytes of headers received so far, or None when no headers are being received."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_when_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_head()
        self._unset_keepalive_if_required()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # The read in which the headers begin is not counted, as it may hold the end of a body.
        was_in_head = self._head_bytes is not None
        super().data_received(data)
        if self._head_bytes is None:
            self._close_when_idle()
            return
        self._head_bytes += len(data) * was_in_head
        if self._head_bytes > MAX_HEAD_BYTES:
            self._refuse(431, f"the headers are larger than {MAX_HEAD_BYTES // 2**10} KiB")
        elif not self._head_timer:
            self._head_timer = self.loop.call_later(STALL_SECONDS, self._refuse, 408, "the headers stalled")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._end_head()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self.scope[ARRIVED] = True  # type: ignore[literal-required]
        super().on_message_complete()

    def _end_head(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
        self._head_timer = self._head_bytes = None

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _close_when_idle(self) -> None:
        """Starts the idle timer. uvicorn starts it only after a reply, and later bytes of a refused body cancel it."""
        if not self._is_answering() and not self.timeout_keep_alive_task:
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def _refuse(self, status: int, detail: str) -> None:
        self._end_head()
        # While an earlier request is being answered, the client would take this reply for that answer.
        if not self._is_answering() and not self.transport.is_closing():
            response = problem_response(problem_of(HTTPException(status, detail)), {"Connection": "close"})
            head = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}".encode(), *map(b": ".join, response.raw_headers)]
            self.transport.write(b"\r\n".join([*head, b"", bytes(response.body)]))
        self.transport.close()
