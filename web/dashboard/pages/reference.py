"""The API's reference, drawn from its OpenAPI document."""

import json
from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from web.dashboard.links import public_address
from web.dashboard.rendering import render
from web.security.guards import Reader

router = APIRouter()
Schema = dict[str, Any]


@router.get("/docs")
def reference_page(request: Request, caller: Reader) -> Response:
    document = request.app.openapi()
    sections = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            sections[operation.get("tags", ["other"])[0]].append((method.upper(), path, operation))
    return render(
        request,
        caller,
        "reference.html",
        info=document["info"],
        sections=sections,
        schemas=document["components"]["schemas"],
        address=public_address(request),
        words_of=words_of,
    )


def words_of(schema: Schema) -> list[tuple[str, bool]]:
    """Describes a type in words, and says of each whether it names another schema."""
    if "$ref" in schema:
        return [(schema["$ref"].rpartition("/")[2], True)]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [word for choice in choices for word in (("or", False), *words_of(choice))][1:]
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return [(" | ".join(map(json.dumps, values)), False)]
    if "items" in schema:
        return [("list of", False), *words_of(schema["items"])]
    if isinstance(schema.get("additionalProperties"), dict):
        return [("map of", False), *words_of(schema["additionalProperties"])]
    return [(schema.get("format") or schema.get("type", "any"), False)]
