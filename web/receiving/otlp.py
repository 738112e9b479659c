"""OTLP/HTTP logs. Replies, errors included, are OTLP's own messages in the encoding of the request."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsPartialSuccess, ExportLogsServiceResponse

from ingest.cleaning import clean_name
from ingest.collectors.otlp import read_logs
from web.parameters import Name
from web.problems import EXPECTED, problem_of, problem_response
from web.receiving.requests import count_refusal, is_json, raw_body, receive
from web.responses import json_response
from web.security.guards import Shipper

_PROTOBUF = "application/x-protobuf"


class _OtlpRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except Exception as error:
                if not isinstance(error, EXPECTED):
                    raise
                return await _refusal(request, error)

        return handle_or_refuse


router = APIRouter(tags=["ingest"], route_class=_OtlpRoute)


@router.post("/v1/logs", openapi_extra=raw_body(_PROTOBUF, "application/json"))
async def ingest_otlp(request: Request, caller: Shipper, cluster: Name | None = None) -> Response:
    """Takes OTLP/HTTP logs, in protobuf or JSON. Without `cluster`, the attribute `k8s.cluster.name` names it."""
    in_json, name = is_json(request), clean_name(cluster) or caller.scope.cluster or ""
    receipt = await receive(
        request, caller, lambda body, now: read_logs(body, is_json=in_json, cluster=name, received=now)
    )
    reply = ExportLogsServiceResponse()
    if receipt.dropped:
        # We count lines, not records, so the rejected count stays 0. OTLP treats a message alone as a warning.
        reply.partial_success.error_message = f"lines dropped by a rule, a quota or the token: {receipt.dropped}"
    return json_response(MessageToDict(reply)) if in_json else Response(reply.SerializeToString(), media_type=_PROTOBUF)


async def _refusal(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    await count_refusal(request, problem.status, problem.detail)
    if problem.status == 408:
        problem.status, problem.title = 503, "Service Unavailable"  # OTLP senders do not retry a 408.
    usual = problem_response(problem, getattr(error, "headers", None))
    headers = {name: value for name, value in usual.headers.items() if not name.startswith("content-")}
    if is_json(request):
        # Problem details, with the one field that google.rpc.Status needs. OTLP ignores fields that it does not know.
        reply = json_response({"message": problem.detail, **vars(problem)}, problem.status)
        reply.headers.update(headers)
        return reply
    # OTLP wants a google.rpc.Status. This type also has its message in field 2, and needs no further dependency.
    status = ExportLogsPartialSuccess(error_message=problem.detail)
    return Response(status.SerializeToString(), problem.status, headers, _PROTOBUF)
