"""Drafts and previews causes against the stored incidents, for the API and the page."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from classifier.incidents.incident import Incident
from classifier.teaching.draft import Draft, draft_cause
from classifier.teaching.preview import Preview, preview_cause
from ingest.compression import decompress
from ingest.errors import TooLarge
from store.access.scope import Scope
from store.incidents import search
from web.services import Services

_MOST_BYTES = 100_000
_PAGE = 500
_SECONDS = 15.0
# Each preview compiles a catalog, which must not take the threads or the memory that ingest needs.
_THREAD = ThreadPoolExecutor(1, "preview")


def draft(services: Services, scope: Scope, incident_id: str, cause_id: str = "") -> Draft:
    with services.transaction() as connection:
        incident = search.get_incident(connection, scope, incident_id)
    return draft_cause(incident, services.classifier.catalog, cause_id)


async def preview(services: Services, scope: Scope, file: bytes, encoding: str = "") -> Preview:
    def run() -> Preview:
        if len(text := decompress(file, encoding)) > _MOST_BYTES:
            raise TooLarge(f"a cause file may have {_MOST_BYTES:,} bytes at most")
        return preview_cause(text, services.classifier.catalog, _latest_incidents(services, scope))

    return await asyncio.get_running_loop().run_in_executor(_THREAD, run)


def _latest_incidents(services: Services, scope: Scope) -> Iterator[tuple[str, Incident]]:
    """Gives them all, or as many as there is time for."""
    deadline, cursor = time.monotonic() + _SECONDS, None
    while True:
        with services.transaction() as connection:
            everything = search.IncidentFilter()
            page = search.list_incidents(connection, scope, everything, sort="last_seen", limit=_PAGE, cursor=cursor)
        for incident in page.incidents:
            if time.monotonic() > deadline:
                return
            yield incident.id, incident
        if not (cursor := page.next_cursor):
            return
