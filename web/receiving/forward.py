"""The Fluent forward port. The protocol has no way to refuse, so a refusal is a close with no ack."""

import asyncio
import contextlib
import logging
import secrets
import socket
import ssl
import time
from collections.abc import AsyncIterator
from functools import partial

from ingest.chunk import DEFAULT_CLUSTER
from ingest.cleaning import clean_name
from ingest.collectors.forward import Batch, Framer, helo, pong, read_messages
from ingest.errors import TooLarge
from ingest.limits import MAX_BODY_BYTES
from store.access.tokens import Caller
from web.problems import EXPECTED, problem_of
from web.receiving.bodies import STALL_SECONDS, Share
from web.receiving.intake import QUICK_BYTES, Intake

log = logging.getLogger(__name__)
_SENDER = Caller("forward", frozenset({"ingest"}))
_MESSAGE_SECONDS = 300.0
_DRAIN_SECONDS = 8.0
_MOST_CONNECTIONS = 8192
_PING_BYTES = 2**12
_READ_BYTES = 2**18
# The only 403 here is a wrong shared key.
_REFUSALS = {400: "bad_request", 403: "unauthorized", 413: "too_large"}


@contextlib.asynccontextmanager
async def forward_port(
    intake: Intake, host: str | list[str], port: int, *, cluster: str, shared_key: str, tls: ssl.SSLContext | None
) -> AsyncIterator[None]:
    """Listens while the context lasts, and on leaving lets the messages under way finish."""
    connections: dict[_Connection, asyncio.Task[None]] = {}

    def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = _Connection(reader, writer, intake, clean_name(cluster) or DEFAULT_CLUSTER)
        if len(connections) >= _MOST_CONNECTIONS:
            connection.note("unavailable", "there are too many connections")
            writer.close()
            return
        connections[connection] = asyncio.create_task(connection.serve(shared_key))
        connections[connection].add_done_callback(lambda _: connections.pop(connection))

    server = await asyncio.start_server(
        connected, host, port, backlog=4096, ssl=tls, ssl_handshake_timeout=STALL_SECONDS if tls else None
    )
    log.info("The forward port is %d", server.sockets[0].getsockname()[1])
    try:
        yield
    finally:
        server.close()
        for connection in connections:
            connection.finish()
        if connections:
            await asyncio.wait(connections.values(), timeout=_DRAIN_SECONDS)
        for task in connections.values():
            task.cancel()
        await asyncio.gather(*connections.values(), return_exceptions=True)
        await intake.sync()


class _Connection:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, intake: Intake, cluster: str
    ) -> None:
        self._reader, self._writer, self._intake, self._cluster = reader, writer, intake, cluster
        self._peer = (writer.get_extra_info("peername") or ["unknown"])[0]
        self._framer = Framer()
        self._idle = self._finishing = False

    async def serve(self, shared_key: str) -> None:
        try:
            # Closing an idle connection would lose the next write of a sender that asks for no acks.
            # TCP keepalive finds dead peers instead.
            self._writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            with self._intake.budget.share() as share:
                if shared_key:
                    await self._shake_hands(shared_key, share)
                while messages := await self._receive(share, MAX_BODY_BYTES, may_idle=True):
                    for batch in read_messages(messages):
                        await self._store(batch, share)
        except Exception as error:
            self._note_end(error)
        finally:
            self._writer.close()
            if self._writer.transport.get_write_buffer_size():
                self._writer.transport.abort()

    def finish(self) -> None:
        """Ends the connection after the message that is under way."""
        self._finishing = True
        if self._idle:
            self._writer.close()

    def note(self, why: str, detail: str) -> None:
        self._intake.note(why, f"from {self._peer} on the forward port: {detail}")

    def _note_end(self, error: Exception) -> None:
        if isinstance(error, TimeoutError):
            self.note("stalled", "the sender stalled")
        elif isinstance(error, EXPECTED) or not isinstance(error, OSError | EOFError):
            problem = problem_of(error)
            if problem.status == 500:
                log.error("A forward connection failed", exc_info=error)
            self.note(_REFUSALS.get(problem.status, "unavailable"), problem.detail)
        elif self._framer:
            self.note("stalled", "the connection closed in the middle of a message")

    async def _shake_hands(self, shared_key: str, share: Share) -> None:
        nonce = secrets.token_hex(8).encode()
        async with asyncio.timeout(STALL_SECONDS):
            await self._send(helo(nonce))
            try:
                messages = await self._receive(share, _PING_BYTES, may_idle=False)
            except TooLarge:
                messages = [b""]  # Too large for a PING: the sender has no shared key, and is sending logs.
        if not messages:
            raise EOFError
        reply, refusal = pong(messages[0], nonce, shared_key)
        if refusal:
            with contextlib.suppress(OSError):
                await self._send(reply)
            raise PermissionError(refusal)
        await self._send(reply)
        for batch in read_messages(messages[1:]):
            await self._store(batch, share)

    async def _receive(self, share: Share, limit: int, *, may_idle: bool) -> list[bytes]:
        """Gives the next whole messages, or none when the server is stopping."""
        deadline = time.monotonic() + _MESSAGE_SECONDS
        while not (messages := self._framer.take()):
            if len(self._framer) > limit:
                raise TooLarge(f"a message is larger than {limit // 2**20} MiB")
            share.resize(len(self._framer))
            if self._finishing and not self._framer:
                break
            self._idle = may_idle and not self._framer
            async with asyncio.timeout(None if self._idle else min(STALL_SECONDS, deadline - time.monotonic())):
                data = await self._reader.read(_READ_BYTES)
            if self._idle:
                self._idle, deadline = False, time.monotonic() + _MESSAGE_SECONDS
            if not data:
                raise EOFError
            self._framer.feed(data)
        share.resize(len(self._framer) + sum(map(len, messages)))
        return messages

    async def _store(self, batch: Batch, share: Share) -> None:
        if batch.is_logs:
            quick = batch.size <= QUICK_BYTES and not batch.compression
            await self._intake.accept(
                partial(batch.chunks, self._cluster), _SENDER, share, "quick" if quick else "ordinary"
            )
        else:
            # Acknowledged all the same, or it would be sent for ever.
            self.note("bad_request", "metrics and traces are not taken")
        if batch.ack:
            await self._send(batch.ack)

    async def _send(self, reply: bytes) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        self._writer.write(reply)
        async with asyncio.timeout(STALL_SECONDS):
            await self._writer.drain()
