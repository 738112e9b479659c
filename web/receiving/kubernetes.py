"""The route for what `whydown watch` sees."""

from fastapi import APIRouter, Request, Response

from ingest.collectors.kubernetes import read_objects
from web.parameters import Name
from web.receiving.intake import Receipt
from web.receiving.requests import cluster_of, raw_body, receive
from web.responses import json_response
from web.security.guards import Shipper

router = APIRouter(prefix="/api/v1/ingest", tags=["ingest"])


@router.post("/kubernetes", response_model=Receipt, openapi_extra=raw_body("application/json"))
async def ingest_kubernetes(request: Request, caller: Shipper, cluster: Name | None = None) -> Response:
    """Takes Pods, Nodes and Events: one, or a List. Sending an object again adds only what is new in it."""
    name = cluster_of(cluster, caller)
    return json_response(await receive(request, caller, lambda body, now: read_objects(body, name, now)))
