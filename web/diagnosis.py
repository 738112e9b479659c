"""`scan` on the logs that someone sent, storing nothing."""

import asyncio
import io
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from classifier.diagnosis import Diagnosis, Saved, diagnosis_of, scan_file
from classifier.scan import Scan
from ingest import bounds
from ingest.cleaning import clean_name
from ingest.compression import decompress
from ingest.errors import BadInput, TooLarge
from ingest.files.unread import Unread
from ingest.limits import MAX_BODY_BYTES, MAX_LINES
from web.services import Services

# One at a time, so that pasted logs can take neither the memory nor the threads that ingest needs.
_THREAD = ThreadPoolExecutor(1, "diagnose")


async def diagnose(services: Services, body: bytes, *, source: str = "", encoding: str = "") -> Diagnosis:
    return await diagnose_files(services, [(source, body)], encoding)


async def diagnose_files(services: Services, files: Sequence[tuple[str, bytes]], encoding: str = "") -> Diagnosis:
    """Takes each file's name and content. Raises BadInput if none can be read, or they are past the limits."""

    def run() -> Diagnosis:
        scan, chunks, now = Scan(services.classifier, services.intake.preparer), count(1), time.time_ns() // 1000

        def check_limits() -> None:
            bounds.check_batch(0, next(chunks))
            bounds.check_count(scan.lines, MAX_LINES, "lines")

        for name, body in files:
            saved = Saved(clean_name(name), now)
            try:
                scan_file(scan, io.BytesIO(decompress(body, encoding)), saved, check_limits, MAX_BODY_BYTES)
            except BadInput as error:
                if isinstance(error, TooLarge) or (len(files) == 1 and not scan.lines):
                    raise
                scan.leave_unread(Unread(saved.source, "failed", str(error)))
        return diagnosis_of(scan, services.classifier.catalog)

    return await asyncio.get_running_loop().run_in_executor(_THREAD, run)
