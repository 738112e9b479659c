"""Reads a plain log that was uploaded."""

import hashlib
import io
import re
from array import array
from dataclasses import dataclass
from itertools import islice

from ingest.bounds import check_batch
from ingest.chunk import DEFAULT_CLUSTER, Basis, Chunk, Origin, Run
from ingest.cleaning import REPLACEMENT, clean_name
from ingest.errors import BadInput
from ingest.files.saved_files import NotText
from ingest.files.subjects import name_of_file
from ingest.files.text import read_log, with_digest
from ingest.limits import MAX_BODY_BYTES, MAX_RUNS
from ingest.naming.workloads import workload_of_name

PARTS_PREFIX = "run "
"""Starts the instance of each run that comes in parts."""
_NOISE = re.compile(rb"[\x00-\x06\x0b\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class Upload:
    """What the sender says about a log."""

    cluster: str = DEFAULT_CLUSTER
    namespace: str = ""
    pod: str = ""
    container: str = ""
    workload: str = ""
    source: str = ""
    run: str = ""
    offset: int | None = None


def read_upload(body: bytes, upload: Upload, received: int) -> list[Chunk]:
    """A whole log is a run of its own, named by its content, so that sending it again adds nothing."""
    if upload.offset is not None and not upload.run:
        raise BadInput("offset needs run, which names the log that this is a part of")
    instance = PARTS_PREFIX + upload.run if upload.run else f"upload {hashlib.sha256(body).hexdigest()[:24]}"
    names = (upload.cluster, upload.namespace, upload.pod, upload.container)
    run = Run(*map(clean_name, names), instance=instance)  # type: ignore[misc]
    guess = workload_of_name(run.pod) or run.container or name_of_file(upload.source) or "upload"
    basis = Basis.OVERRIDE if upload.workload else Basis.NAME
    origin = Origin(clean_name(upload.workload or guess), basis, clean_name(upload.source))
    offset = (upload.offset or 0) if upload.run else None

    def read(text: bytes) -> list[Chunk]:
        chunks = read_log(io.BytesIO(text), run, origin, received, offset=offset, limit=MAX_BODY_BYTES)
        kept = [_compact(with_digest(chunk)) for chunk in islice(chunks, MAX_RUNS + 1)]
        check_batch(0, len(kept))
        return kept

    try:
        return read(body)
    except NotText:
        if not offset:
            raise
        # Only a log's start says whether it is text. Binary noise further on must not hold up the rest.
        return read(_NOISE.sub(REPLACEMENT, body))


def _compact(chunk: Chunk) -> Chunk:
    """All of an upload's chunks are held at once, and a list of numbers is larger than short lines are."""
    chunk.numbers, chunk.anchors = array("q", chunk.numbers), array("q", chunk.anchors)
    return chunk
