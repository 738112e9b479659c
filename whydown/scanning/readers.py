"""Lets other cores read the stretches of a long log."""

import contextlib
import itertools
import mmap
import os
import signal
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.reading.stretch import Stretch, StretchReading
from classifier.scan import MOST_UNDER_WAY, Delegate
from ingest.masking.masker import Masker

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_READERS = 4
_SLOT_BYTES = 2**23
_SLOTS = MOST_UNDER_WAY + 1
_inherited: list[tuple[Catalog, Masker, mmap.mmap]] = []


@contextlib.contextmanager
def reader_processes(catalog: Catalog, masker: Masker) -> Iterator[Delegate | None]:
    """The processes are forked when there is work for them, so a short log pays nothing."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pools: list[Executor] = []
    # Through a pipe, the text would cost half as much again as reading it does.
    shared, slots = mmap.mmap(-1, _SLOTS * _SLOT_BYTES), itertools.cycle(range(_SLOTS))

    def delegate(stretch: Stretch) -> Callable[[], StretchReading]:
        if not pools:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            inheritance = (catalog, masker, shared)
            pools.append(ProcessPoolExecutor(min(cores, _MOST_READERS), get_context("fork"), _start, inheritance))
        start = next(slots) * _SLOT_BYTES
        if sum(len(chunk.text) for part in stretch for chunk in part) > _SLOT_BYTES:
            return pools[0].submit(_read, stretch, start, []).result
        shared.seek(start)
        sizes = [shared.write(chunk.text) for part in stretch for chunk in part]
        without_text = Stretch(*([replace(chunk, text=b"") for chunk in part] for part in stretch))
        return pools[0].submit(_read, without_text, start, sizes).result

    try:
        yield delegate if cores > 1 else None
    finally:
        for pool in pools:
            pool.shutdown(cancel_futures=True)
        shared.close()


def _start(catalog: Catalog, masker: Masker, shared: mmap.mmap) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _inherited.append((catalog, masker, shared))


def _read(stretch: Stretch, start: int, sizes: list[int]) -> StretchReading:
    catalog, masker, shared = _inherited[0]
    shared.seek(start)
    for chunk, size in zip(itertools.chain(*stretch), sizes, strict=False):
        chunk.text = shared.read(size)
    return stretch.read(catalog, masker)
