"""`scan` on a log that someone sent, storing nothing."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from classifier.diagnosis import Diagnosis, diagnosis_of
from classifier.scan import Scan
from ingest.collectors.uploads import Upload, read_upload
from ingest.compression import decompress
from web.services import Services

# One at a time, so that pasted logs can take neither the memory nor the threads that ingest needs.
_THREAD = ThreadPoolExecutor(1, "diagnose")


async def diagnose(services: Services, body: bytes, *, source: str = "", encoding: str = "") -> Diagnosis:
    def run() -> Diagnosis:
        scan = Scan(services.classifier, services.intake.preparer)
        for chunk in read_upload(decompress(body, encoding), Upload(source=source), time.time_ns() // 1000):
            scan.add(chunk)
        return diagnosis_of(scan, services.classifier.catalog)

    return await asyncio.get_running_loop().run_in_executor(_THREAD, run)
