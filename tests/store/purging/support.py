"""A workload that has put a secret into every kind of row that holds text."""

import time

from tests.support import objects
from tests.support.outages import GAVE_UP, READY, STARTED
from tests.support.records import NOON, traceback

SECRET = "Zq7Lk2-Vt9Xw4Rb8Nc3Hy6"


def leak(site, secret=SECRET, **place):
    now = time.time()
    site.send(f"{STARTED}INFO: using licence {secret}\n{READY}", start=now - 30_000, **place)
    for life, ago in enumerate((29_000, 700, 500, 300), 1):
        failure = traceback(f"LicenceError: the licence {secret} was refused")
        site.send(
            f"{STARTED}INFO: checking {secret}\n{failure}{GAVE_UP}last {secret}", start=now - ago, life=life, **place
        )
    if not place:
        objects.tell(site, objects.event("Unhealthy", f"Readiness probe failed: {secret}", now - NOON - 200))


def purge(site, status=200, **fields):
    reply = site.http.post("/api/v1/purges", json={"preview": False, **fields})
    assert reply.status_code == status, reply.text
    return reply.json()
