"""Builds chunks from the records of a collector, which stamps each one."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from ingest.chunk import NO_STREAM, STDERR, STDOUT, Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines, encode
from ingest.flaws import UNKNOWN_SHAPE, Flaw
from ingest.limits import CHUNK_BYTES

_STREAM_CODES = {"stdout": STDOUT, "stderr": STDERR}
_JOINED_TRACEBACK = ("Traceback (most recent call last):", '  File "')


class Records:
    """The records of one run in one batch, a list for each field."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.stamps: list[int] = []
        self.streams: list[str] = []
        self.offsets: list[int] = []
        self._doubted: list[int] = []
        self._doubt = ""
        self._taken = 0

    def add(self, text: str, stamp: int, stream: str = "", offset: int = 0) -> None:
        self.texts.append(text)
        self.stamps.append(stamp)
        self.streams.append(stream)
        self.offsets.append(offset)

    def doubt(self, why: str) -> None:
        """Notes that the shape of the record that was just added is not understood."""
        self._doubted.append(len(self.texts) - 1)
        self._doubt = why

    def chunks(self, run: Run, origin: Origin, received: int) -> Iterator[Chunk]:
        """Gives the records that were added since the last call."""
        first, self._taken = self._taken, len(self.texts)
        if not (total := self._taken - first):
            return
        step = max(1, total * CHUNK_BYTES // (sum(map(len, self.texts[first:])) + total))
        for start in range(first, self._taken, step):
            part = slice(start, start + step)
            text, stamps, streams = _lines(self.texts[part], self.stamps[part], self.streams[part])
            offset = min(max(self.offsets[start], 0), 2**62)
            # A batch with no stamps follows the ones that arrived before it.
            order = (next(filter(None, stamps), received), offset)
            digest = digest_of(run, text, stamps.tobytes(), b"%d %d" % (start, offset), streams)
            if not offset and not any(stamps):
                digest = digest_of(run, digest, b"%d" % received)
            doubted = bisect_left(self._doubted, start + step) - bisect_left(self._doubted, start)
            flaws = (Flaw(UNKNOWN_SHAPE, doubted, self._doubt),) if doubted else ()
            yield Chunk(run, origin, text, len(stamps), order, received, stamps, streams, digest=digest, flaws=flaws)


def stream_codes(streams: Iterable[str]) -> bytes:
    return bytes(map(_STREAM_CODES.get, streams, repeat(NO_STREAM)))


def _lines(texts: list[str], stamps: Sequence[int], streams: Sequence[str]) -> tuple[bytes, "array[int]", bytes]:
    """A record may end with a newline, as Docker's do, or hold several lines."""
    joined = "\n".join(texts)
    if joined.count("\n") >= len(texts) or (any(streams) and not all(streams)):
        texts = [text.removesuffix("\n") for text in texts]
        sizes = [text.count("\n") + 1 for text in texts]
        if max(sizes) > 1 or not all(streams):
            texts = _without_echoes(texts, sizes, streams)
        stamps = [stamp for stamp, size in zip(stamps, sizes, strict=True) for _ in range(size)]
        streams = [stream for stream, size in zip(streams, sizes, strict=True) for _ in range(size)]
        joined = "\n".join(texts)
    return clean_lines(encode(joined + "\n")), array("q", stamps), stream_codes(streams)


def _without_echoes(texts: list[str], sizes: list[int], streams: Sequence[str]) -> list[str]:
    """Fluent Bit's python multiline filter ends a traceback with a copy of the next record. Corrects `sizes` too."""
    for index, following in enumerate(texts[1:]):
        text = texts[index]
        if text.startswith(_JOINED_TRACEBACK) and following[:1].strip() and text.endswith(f"\n{following}"):
            texts[index] = text.removesuffix(f"\n{following}")
            sizes[index] -= sizes[index + 1]
        # After a caret line the copy is a record of its own, which has no stream.
        elif text == following and index and streams[index - 1] and not streams[index] and streams[index + 1]:
            sizes[index] = 0
    return [text for text, size in zip(texts, sizes, strict=True) if size]
