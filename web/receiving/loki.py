"""Loki's push API, so that Promtail, Alloy and the like need only one more URL."""

from fastapi import APIRouter, HTTPException, Request, Response

from ingest.chunk import Chunk
from ingest.cleaning import clean_name
from ingest.collectors.loki import read_push
from ingest.compression import RAW_DEFLATE, decompress
from ingest.errors import BadInput
from web.parameters import Name
from web.problems import problem_of, problem_response
from web.receiving.bodies import LOKI_PATH
from web.receiving.requests import count_refusal, is_json, raw_body, receive
from web.security.guards import Shipper

router = APIRouter(tags=["ingest"])
# To Loki, snappy is a part of the protobuf format, whether it is declared or not, and deflate has no zlib header.
_ENCODINGS = {"": "identity", "snappy": "identity", "deflate": RAW_DEFLATE}


@router.post(LOKI_PATH, status_code=204, openapi_extra=raw_body("application/x-protobuf", "application/json"))
async def ingest_loki(request: Request, caller: Shipper, cluster: Name | None = None) -> Response:
    """Takes Loki's push requests, in snappy protobuf or JSON. Without `cluster`, the label `cluster` names it."""
    name, in_json = clean_name(cluster) or caller.scope.cluster or "", is_json(request)
    declared = request.headers.get("content-encoding", "")

    def read(body: bytes, now: int) -> list[Chunk]:
        if not in_json and body.startswith(b'{"'):
            raise BadInput("the body looks like JSON, which needs Content-Type: application/json")
        plain = body if in_json and declared != "snappy" else decompress(body, "snappy")
        return read_push(plain, is_json=in_json, cluster=name, received=now)

    try:
        await receive(request, caller, read, encoding=_ENCODINGS.get(declared, declared))
    except HTTPException as error:
        if error.status_code != 408:
            raise
        await count_refusal(request, 408, error.detail)
        return problem_response(problem_of(HTTPException(503, error.detail)), error.headers)  # A 408 is not retried.
    return Response(status_code=204)
