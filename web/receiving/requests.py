"""What the ingest routes share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from fastapi import Request

from ingest.chunk import DEFAULT_CLUSTER, Chunk
from ingest.cleaning import clean_name
from ingest.compression import decompress
from ingest.errors import TooLarge
from ingest.limits import MAX_BODY_BYTES
from store.access.tokens import Caller
from web.receiving.bodies import INGEST_PATHS, read_body
from web.receiving.intake import QUICK_BYTES, Receipt
from web.services import services_of

_QUICK_COMPRESSED_BYTES = 2**11
_ORDINARY_BYTES = 6 * 2**20
_REFUSALS = {400: "bad_request", 401: "unauthorized", 403: "forbidden", 408: "stalled", 413: "too_large"}


def raw_body(*media_types: str) -> dict[str, Any]:
    """Describes for OpenAPI a body that a route reads by itself."""
    content = {name: {"schema": {"type": "string", "format": "binary"}} for name in media_types}
    return {"requestBody": {"required": True, "content": content}}


def cluster_of(given: str | None, caller: Caller) -> str:
    return clean_name(given) or caller.scope.cluster or DEFAULT_CLUSTER


def is_json(request: Request) -> bool:
    return "json" in request.headers.get("content-type", "").lower()


async def receive(
    request: Request, caller: Caller, read: Callable[[bytes, int], Iterable[Chunk]], *, encoding: str = ""
) -> Receipt:
    """`read` takes the decompressed body and the time of arrival. `encoding` overrides the declared one."""
    intake = (await services_of(request)).intake
    encoding = encoding or request.headers.get("content-encoding", "")
    with intake.budget.share() as share:
        # Handed over in a list, so that it is freed when it has been read, and not when the commit is done.
        held = [await read_body(request, share)]
        quick = len(held[0]) <= (_QUICK_COMPRESSED_BYTES if encoding else QUICK_BYTES)

        def decode(limit: int, now: int) -> Iterable[Chunk]:
            held[0] = decompress(held[0], encoding, limit)
            return read(held.pop(), now)

        try:
            return await intake.accept(
                partial(decode, _ORDINARY_BYTES), caller, share, "quick" if quick else "ordinary"
            )
        except TooLarge:
            if not held:
                raise
        # Its size shows only as it is unpacked, which costs little to do again.
        return await intake.accept(partial(decode, MAX_BODY_BYTES), caller, share, "large")


async def count_refusal(request: Request, status: int, detail: str) -> None:
    if request.method == "POST" and request.url.path.startswith(INGEST_PATHS):
        why = _REFUSALS.get(status, "unavailable" if status >= 500 else "bad_request")
        sender = request.client.host if request.client else "unknown"
        (await services_of(request)).intake.note(why, f"from {sender}: {detail}")
