"""The route by which `whydown watch` says which Services exist, so that an address in an error has a name."""

import asyncio
from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from classifier.incidents.services import Name as KubernetesName
from classifier.incidents.services import Service
from ingest import bounds
from ingest.compression import decompress
from ingest.errors import BadInput
from store.outages.census import note_services
from web.parameters import Name
from web.receiving.bodies import read_body
from web.receiving.intake import Receipt
from web.receiving.requests import cluster_of, raw_body
from web.responses import json_response
from web.security.guards import Shipper
from web.services import App

router = APIRouter(prefix="/api/v1/ingest", tags=["ingest"])


class _Listing(msgspec.Struct, kw_only=True):
    namespace: KubernetesName = ""
    services: Annotated[list[Service], msgspec.Meta(max_length=20_000)]


@router.post("/kubernetes/services", response_model=Receipt, openapi_extra=raw_body("application/json"))
async def ingest_services(request: Request, app: App, caller: Shipper, cluster: Name | None = None) -> Response:
    """Takes `{"namespace", "services"}`: all that a namespace has, or with none the cluster."""
    name = cluster_of(cluster, caller)

    def store(body: bytes) -> None:
        listing = _read(decompress(body, request.headers.get("content-encoding", "")))
        with app.transaction() as connection:
            note_services(connection, caller.scope, name, listing.namespace, listing.services)

    with app.intake.budget.share() as share:
        await asyncio.to_thread(store, await read_body(request, share))
    return json_response(Receipt())


def _read(body: bytes) -> _Listing:
    bounds.check_json(body)
    try:
        return msgspec.json.decode(body, type=_Listing)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"the body is not a list of Services: {error}") from None
