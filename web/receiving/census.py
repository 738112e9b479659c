"""The route by which `whydown watch` says which pods exist, so that those that vanished unseen are known to be gone."""

import asyncio

from fastapi import APIRouter, Request, Response

from ingest.chunk import Origin, Run
from ingest.collectors.kubernetes import pod_gone, read_census
from ingest.compression import decompress
from ingest.timestamps import from_datetime
from store.logs.known_pods import vanished_pods
from web.parameters import Name
from web.receiving.bodies import read_body
from web.receiving.intake import Receipt
from web.receiving.requests import cluster_of, raw_body
from web.responses import json_response
from web.security.guards import Shipper
from web.services import App

router = APIRouter(prefix="/api/v1/ingest", tags=["ingest"])


@router.post("/kubernetes/census", response_model=Receipt, openapi_extra=raw_body("application/json"))
async def ingest_census(request: Request, app: App, caller: Shipper, cluster: Name | None = None) -> Response:
    """Takes `{"namespace", "time", "uids"}`: all the pods there were then. Any other that is known is gone."""
    name = cluster_of(cluster, caller)

    def find_vanished(body: bytes) -> list[tuple[Run, Origin]]:
        census = read_census(decompress(body, request.headers.get("content-encoding", "")))
        with app.transaction() as connection:
            pods = vanished_pods(connection, name, census.namespace, census.uids, from_datetime(census.time))
        return [(run, origin) for run, origin in pods if caller.scope.covers(name, run.namespace)]

    with app.intake.budget.share() as share:
        pods = await asyncio.to_thread(find_vanished, await read_body(request, share))
        return json_response(await app.intake.accept(lambda now: [pod_gone(*pod, now) for pod in pods], caller, share))
