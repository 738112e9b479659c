"""Lets concurrent small requests share one commit."""

import asyncio
import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import sqlalchemy as sa

from ingest.chunk import Chunk
from store.database.connection import FAULTS, OUTAGES
from store.logs.chunks import ChunkWriter

_GATHER_SECONDS = 0.05
_ENOUGH_BYTES = 2**17
_WRITERS = 2
_Waiter = tuple[Sequence[Chunk], asyncio.Future[list[bool]]]


class GroupCommit:
    def __init__(self, engine: sa.Engine) -> None:
        self._writer = ChunkWriter(engine)
        self._threads = ThreadPoolExecutor(_WRITERS, "commit")
        self._thread_for_large = ThreadPoolExecutor(1, "commit-large")
        self._turns = asyncio.Semaphore(_WRITERS)
        self._waiting: list[_Waiter] = []
        self._waiting_bytes = 0
        self._enough = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._shared_last_time = False

    async def write(self, chunks: Sequence[Chunk]) -> list[bool]:
        """Returns after the commit, and says of each chunk whether it was new."""
        done: asyncio.Future[list[bool]] = asyncio.get_running_loop().create_future()
        if not self._waiting:
            task = asyncio.create_task(self._gather_and_commit())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._waiting.append((chunks, done))
        self._waiting_bytes += sum(len(chunk.text) for chunk in chunks)
        if self._waiting_bytes >= _ENOUGH_BYTES:
            self._enough.set()
        return await done

    async def write_alone(self, chunks: Sequence[Chunk]) -> list[bool]:
        """The same for a large body, which would keep any request waiting that shared its commit."""
        return await asyncio.get_running_loop().run_in_executor(self._thread_for_large, self._writer.write, chunks)

    async def _gather_and_commit(self) -> None:
        # Wait for more requests to share the commit, unless there is one client: it sends nothing until answered.
        if self._shared_last_time or len(self._tasks) > 1:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._enough.wait(), _GATHER_SECONDS)
        async with self._turns:
            batch, self._waiting, self._waiting_bytes = self._waiting, [], 0
            self._enough.clear()
            self._shared_last_time = len(batch) > 1
            await self._commit(batch)

    async def _commit(self, batch: list[_Waiter]) -> None:
        every = [chunk for chunks, _ in batch for chunk in chunks]
        try:
            is_new = iter(await asyncio.get_running_loop().run_in_executor(self._threads, self._writer.write, every))
        except Exception as error:
            one_is_at_fault = len(batch) > 1 and (isinstance(error, FAULTS) or not isinstance(error, OUTAGES))
            for chunks, done in batch:
                if one_is_at_fault:
                    await self._commit([(chunks, done)])
                elif not done.done():
                    done.set_exception(error)
            return
        for chunks, done in batch:
            own = list(islice(is_new, len(chunks)))
            if not done.done():
                done.set_result(own)
