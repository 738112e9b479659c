"""The types of what callers send, and the rule that an unknown query parameter is an error."""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated

from fastapi import FastAPI, HTTPException, Request
from pydantic import AfterValidator, StringConstraints


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 9000:
        raise ValueError("the year must be from 1970 to 8999")
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


# Postgres cannot hold a NUL. A pasted name often has a space at one end.
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=253, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(max_length=10_000, pattern=r"^[^\x00]*$")]
Moment = Annotated[datetime, AfterValidator(_in_utc)]


async def no_unknown_parameters(request: Request) -> None:
    """A mistyped filter would otherwise give everything, and look right."""
    if request.scope["query_string"]:
        known = _known(request.app, request.scope["route"].path_format, request.method.lower())
        if unknown := request.query_params.keys() - known:
            takes = ", ".join(sorted(known)) or "none"
            raise HTTPException(400, f"unknown query parameter {min(unknown)!r}; this route takes {takes}")


@cache
def _known(app: FastAPI, path: str, method: str) -> frozenset[str]:
    parameters = app.openapi()["paths"][path][method].get("parameters", [])
    return frozenset(parameter["name"] for parameter in parameters if parameter["in"] == "query")
