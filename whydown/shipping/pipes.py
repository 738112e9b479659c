"""Ships standard input or a named pipe. What has been read from one cannot be read again, so nothing is remembered."""

import io
import select
import threading
import uuid
from collections.abc import Callable, Iterator

from ingest.compression import GZIP_MAGIC
from ingest.files.encoding import START_BYTES, encoding_of
from ingest.files.saved_files import read_blocks
from ingest.limits import MAX_LINE_BYTES
from whydown.shipping.heartbeat import Heartbeat
from whydown.shipping.ledger import Part
from whydown.shipping.log_file import PART_BYTES
from whydown.shipping.sender import Sender


def ship_pipe(pipe: io.BufferedReader, source: str, sender: Sender, *, follow: bool) -> None:
    if not _wait_for(pipe, sender.stop):
        return
    start = pipe.peek(START_BYTES)
    is_plain = not start.startswith(GZIP_MAGIC) and encoding_of(start) == "utf-8"
    run, offset = uuid.uuid4().hex, 0
    heartbeat = Heartbeat(sender)

    def caught_up() -> None:
        if follow:
            heartbeat.beat([Part(run, offset, source, b"")])

    for text in _lines_as_they_come(pipe, sender.stop, caught_up) if is_plain else read_blocks(pipe):
        sender.send(Part(run, offset, source, text))
        offset += len(text)


def _lines_as_they_come(
    pipe: io.BufferedReader, stop: threading.Event, caught_up: Callable[[], None]
) -> Iterator[bytes]:
    rest = b""
    while data := pipe.read1(PART_BYTES):
        rest += data
        if end := rest.rfind(b"\n") + 1 or (len(rest) if len(rest) > MAX_LINE_BYTES - PART_BYTES else 0):
            yield rest[:end]
            rest = rest[end:]
        # Half a line may be a progress bar that is getting on, which the server cannot see.
        if not _wait_for(pipe, stop, None if rest else caught_up):
            break
    if rest:
        yield rest


def _wait_for(pipe: io.BufferedReader, stop: threading.Event, meanwhile: Callable[[], None] | None = None) -> bool:
    while not stop.is_set():
        if select.select([pipe], [], [], 0.2)[0]:
            return True
        if meanwhile:
            meanwhile()
    return False
