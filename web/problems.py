"""Turns what goes wrong into RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ingest.errors import BadInput, TooLarge
from store.database.connection import OUTAGES, reason
from store.incidents.search import NotFound
from store.incidents.triage import Conflict
from web.responses import json_response

log = logging.getLogger(__name__)
_STATUSES = {TooLarge: 413, BadInput: 400, PermissionError: 403, NotFound: 404, Conflict: 409}
EXPECTED = (*_STATUSES, *OUTAGES, HTTPException, RequestValidationError)


@dataclass
class Problem:
    type: str
    title: str
    status: int
    detail: str


def problem_of(error: Exception) -> Problem:
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        parts = (f"{'.'.join(map(str, each['loc'][1:] or each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        status, detail = 400, "; ".join(parts)
    elif isinstance(error, OUTAGES):
        log.warning("The database did not serve a request: %s", reason(error))
        too_slow = "statement timeout" in reason(error)
        status, detail = 503, "the query took too long; narrow it" if too_slow else "the database is not available"
    else:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        detail = str(error) if status != 500 else "whydown failed; its log has the details"
    # Fluent Bit retries a request whose reply is over 4 KB, whatever its status.
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail[:500].encode(errors="replace").decode())


def problem_response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    response = json_response(problem, problem.status, media_type="application/problem+json")
    response.headers.update(headers or {})
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif problem.status == 503:
        response.headers["Retry-After"] = "2"
    return response
