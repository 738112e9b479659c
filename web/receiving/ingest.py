"""The routes for Fluent Bit and for plain text."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import QueryParams

from ingest.chunk import Chunk
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.uploads import Upload, read_upload
from ingest.limits import MAX_NAME_CHARS
from web.parameters import Name
from web.receiving.intake import Receipt
from web.receiving.requests import cluster_of, raw_body, receive
from web.responses import json_response
from web.security.guards import Shipper
from web.services import services_of

router = APIRouter(prefix="/api/v1/ingest", tags=["ingest"])
_CLUSTER = {"name": "cluster", "in": "query", "schema": {"type": "string", "maxLength": MAX_NAME_CHARS}}
FLUENT_BIT_PATH = f"{router.prefix}/fluent-bit"


# web.receiving.shortcut calls this directly, so it can take no dependencies.
@router.post(
    "/fluent-bit",
    response_model=Receipt,
    openapi_extra={**raw_body("application/msgpack", "application/json"), "parameters": [_CLUSTER]},
)
async def ingest_fluent_bit(request: Request) -> Response:
    """Takes Fluent Bit's http output, in any format and compression. The tag comes in `X-Fluent-Tag`."""
    caller = await (await services_of(request)).access.authorise(request, "ingest")
    tag, name = request.headers.get("x-fluent-tag", ""), cluster_of(_cluster_in(request.scope["query_string"]), caller)
    receipt = await receive(request, caller, lambda body, now: read_batch(body, tag=tag, cluster=name, received=now))
    return json_response(receipt)


@lru_cache(maxsize=64)
def _cluster_in(query: bytes) -> str | None:
    return QueryParams(query).get("cluster")


@router.post("/text", response_model=Receipt, openapi_extra=raw_body("text/plain"))
async def ingest_text(
    request: Request,
    caller: Shipper,
    cluster: Name | None = None,
    namespace: Name = "",
    pod: Name = "",
    container: Name = "",
    workload: Annotated[Name, Query(description="Overrides the name that is worked out from the pod's.")] = "",
    source: Annotated[Name, Query(description="The file's name, for evidence.")] = "",
    run: Annotated[Name, Query(description="Names the log that this is a part of.")] = "",
    offset: Annotated[int | None, Query(ge=0, le=2**53, description="The byte at which this part starts.")] = None,
) -> Response:
    """Takes a plain log, as `scan` reads it: a whole log, or with `run` and `offset` some whole lines of one.

    An empty part says that the log is still followed, and that all of it has been sent.
    """
    upload = Upload(cluster_of(cluster, caller), namespace, pod, container, workload, source, run, offset)
    heard = 0

    def read(body: bytes, now: int) -> list[Chunk]:
        nonlocal heard
        heard = 0 if body or offset is None else now
        return read_upload(body, upload, now)

    receipt = await receive(request, caller, read)
    if heard:
        await (await services_of(request)).intake.hear(upload, caller, heard)
    return json_response(receipt)
