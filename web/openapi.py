"""The OpenAPI document."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import TypeAdapter

from web.problems import Problem
from web.responses import json_response
from web.security.guards import Reader
from web.security.perimeter import PROBES

router = APIRouter(include_in_schema=False)
_PROBLEM = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}


@router.get("/openapi.json")
def get_openapi(request: Request, _caller: Reader) -> Response:
    return json_response(request.app.openapi())


def complete_openapi(app: FastAPI) -> None:
    """Adds what FastAPI cannot see: errors are problem details, and tokens use the Bearer scheme."""
    document: dict[str, Any] = app.openapi()
    schemas = document["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):
        schemas.pop(name, None)
    schemas["Problem"] = TypeAdapter(Problem).json_schema()
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = {"description": "Refused; `detail` says why", "content": _PROBLEM}
            operation["responses"]["503"] = {"description": "Unavailable or overloaded; retry", "content": _PROBLEM}
            operation["security"] = [] if path in PROBES else [{"token": []}]
