"""What happens to a batch from any collector: decode, prepare, filter, commit."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from ingest.chunk import Chunk, Workload, workload_of
from ingest.cleaning import clean_name
from ingest.collectors.kubernetes import KUBERNETES_PREFIX
from ingest.collectors.pieces import Piece, join_pieces, with_whole_lines
from ingest.collectors.uploads import Upload
from ingest.flaws import FLAWS
from ingest.masking.masker import Masker
from ingest.naming.rules import Rules
from ingest.prepare import Preparer
from store.access.tokens import Caller
from store.database.connection import OUTAGES, reason
from store.logs import held_pieces
from store.logs.turned_away import DROPS, add_turned_away
from store.reports.health import bytes_today
from store.worker.collectors import note_shipper
from web.receiving.bodies import Budget, Share
from web.receiving.commits import GroupCommit

log = logging.getLogger(__name__)
Decode = Callable[[int], Iterable[Chunk]]
"""Takes the time of arrival, and gives chunks that have digests. Raises BadInput."""
Size = Literal["quick", "ordinary", "large"]
NOBODY = Workload("", "", "")
QUICK_BYTES = 2**14
"""A plain body up to this size is quick to decode."""
_SYNC_SECONDS = 2.0
_MOST_NOTED = 2000
_CHUNK_OVERHEAD_BYTES = 500


@dataclass
class Receipt:
    """What became of a request's lines."""

    stored: int = 0
    duplicates: int = 0
    dropped: int = 0
    """Lines dropped by a rule, a quota, or the token's limits."""


class Intake:
    def __init__(self, engine: sa.Engine, masker: Masker, rules: Rules, daily_quota: int | None = None) -> None:
        self.budget = Budget()
        self.lines: Counter[str] = Counter()
        """What became of the lines sent to this process."""
        self.refusals: Counter[str] = Counter()
        self.flaws: Counter[str] = Counter()
        self.preparer = Preparer(masker, rules)
        self.engine = engine
        self._quota = daily_quota
        self._used: Counter[Workload] = Counter()
        self._commits = GroupCommit(engine)
        # One of each at a time, which bounds the memory. A large body takes many seconds, and holds up no other.
        self._decoders = {size: ThreadPoolExecutor(1, f"decode-{size}") for size in ("ordinary", "large")}
        self._noted: dict[tuple[Workload, str], tuple[int, str]] = {}

    async def accept(self, decode: Decode, caller: Caller, share: Share, size: Size = "ordinary") -> Receipt:
        """Returns once the lines are committed. A `quick` body is decoded on the event loop, not in a thread."""
        received = time.time_ns() // 1000
        if size == "quick":
            chunks = self._prepare(decode, received)
        else:
            chunks = await asyncio.get_running_loop().run_in_executor(
                self._decoders[size], self._prepare, decode, received
            )
        share.resize(sum(len(chunk.text) + 9 * chunk.count + _CHUNK_OVERHEAD_BYTES for chunk in chunks))
        verdicts = [self._why_dropped(chunk, caller) for chunk in chunks]
        if verdicts and set(verdicts) == {"out_of_scope"}:
            raise PermissionError("this token may not send logs of that cluster or namespace")
        kept = [chunk for chunk, why in zip(chunks, verdicts, strict=True) if not why]
        if pieces := [chunk for chunk in kept if isinstance(chunk, Piece)]:
            receipt = await self._store(await asyncio.to_thread(self._hold, pieces, kept), size)
            await asyncio.to_thread(held_pieces.release, self.engine, {piece.digest for piece in pieces})
        else:
            receipt = await self._store(kept, size)
        for chunk, why in zip(chunks, verdicts, strict=True):
            if why:
                receipt.dropped += chunk.count
                self.note(why, count=chunk.count, workload=workload_of(chunk.run, chunk.origin))
        self.lines.update(stored=receipt.stored, duplicate=receipt.duplicates)
        return receipt

    async def hear(self, upload: Upload, caller: Caller, received: int) -> None:
        """Takes a shipper's heartbeat. One that is lost is no refusal, since it holds no lines."""

        def write() -> None:
            with self.engine.begin() as connection:
                note_shipper(connection, caller.scope, upload.cluster, upload.run, received)

        try:
            await asyncio.to_thread(write)
        except OUTAGES as error:
            log.debug("A shipper's heartbeat could not be saved: %s", reason(error))

    def note(self, why: str, detail: str = "", *, count: int = 1, workload: Workload = NOBODY) -> None:
        """Counts a refused request, or lines that were dropped or have a flaw."""
        (self.lines if why in DROPS else self.flaws if why in FLAWS else self.refusals)[why] += count
        key = (workload, why) if (workload, why) in self._noted or len(self._noted) < _MOST_NOTED else (NOBODY, why)
        self._noted[key] = self._noted.get(key, (0, ""))[0] + count, clean_name(detail)

    async def sync(self) -> None:
        """Saves the counts from `note`, and learns how much of each quota the other replicas have used."""
        noted, self._noted = self._noted, {}
        if not noted and not self._quota:
            return
        try:
            self._used = await asyncio.to_thread(self._exchange, noted)
        except OUTAGES as error:
            log.debug("The refusals could not be saved yet: %s", reason(error))
            for key, (count, detail) in noted.items():
                self._noted[key] = self._noted.get(key, (0, ""))[0] + count, detail

    async def keep_in_sync(self) -> None:
        while True:
            await self.sync()
            await asyncio.sleep(_SYNC_SECONDS)

    def _exchange(self, noted: dict[tuple[Workload, str], tuple[int, str]]) -> Counter[Workload]:
        with self.engine.begin() as connection:
            if noted:
                add_turned_away(connection, noted)
            return Counter(bytes_today(connection) if self._quota else {})

    def _prepare(self, decode: Decode, received: int) -> list[Chunk]:
        chunks = join_pieces(list(decode(received)))
        for chunk in chunks:
            # A piece is masked once its line is whole.
            (self.preparer.assign if isinstance(chunk, Piece) else self.preparer.prepare)(chunk)
        return chunks

    def _hold(self, pieces: list[Piece], chunks: list[Chunk]) -> list[Chunk]:
        """Gives the chunks without the pieces, and with the lines that those have made whole."""
        whole = held_pieces.hold(self.engine, pieces)
        prepared = {digest: self.preparer.prepare(line) for digest, line in whole.items()}
        return [chunk for chunk in with_whole_lines(chunks, prepared) if not isinstance(chunk, Piece)]

    async def _store(self, chunks: list[Chunk], size: Size) -> Receipt:
        receipt, write = Receipt(), self._commits.write_alone if size == "large" else self._commits.write
        for chunk, is_new in zip(chunks, await write(chunks) if chunks else [], strict=True):
            if not is_new:
                receipt.duplicates += chunk.count
                continue
            receipt.stored += chunk.count
            if self._quota:
                self._used[workload_of(chunk.run, chunk.origin)] += len(chunk.text)
            for flaw in chunk.flaws:
                detail = self.preparer.masker.mask(clean_name(flaw.detail).encode()).decode()
                self.note(flaw.reason, detail, count=flaw.lines, workload=workload_of(chunk.run, chunk.origin))
        return receipt

    def _why_dropped(self, chunk: Chunk, caller: Caller) -> str:
        workload = workload_of(chunk.run, chunk.origin)
        if not caller.scope.covers(workload.cluster, workload.namespace):
            return "out_of_scope"
        if not self.preparer.rules.keeps(chunk.run, chunk.origin):
            return "excluded"
        # Pod state and Events are exempt from the quota: they are small, and matter most when a pod floods its log.
        is_over = (
            self._quota and self._used[workload] >= self._quota and not chunk.run.instance.startswith(KUBERNETES_PREFIX)
        )
        return "over_quota" if is_over else ""
