"""Takes Fluent Bit's requests past FastAPI, whose routing and middleware are a fifth of a small batch's cost."""

import re
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from web.problems import EXPECTED
from web.receiving.ingest import FLUENT_BIT_PATH, ingest_fluent_bit

_USUAL_QUERY = re.compile(rb"(?:cluster=[^&]*)?")


class AppWithShortcut(FastAPI):
    shortcut: ASGIApp
    """It must be wrapped in the same middleware as the application is."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_batch = scope.get("path") == FLUENT_BIT_PATH and scope.get("method") == "POST"
        if is_batch and _USUAL_QUERY.fullmatch(scope["query_string"]):
            scope["app"] = self
            await self.shortcut(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)


def fluent_bit_route(answer_error: Callable[[Request, Exception], Awaitable[Response]]) -> ASGIApp:
    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            response = await ingest_fluent_bit(request)
        except Exception as error:
            await (await answer_error(request, error))(scope, receive, send)
            if not isinstance(error, EXPECTED):
                raise  # For the server to log.
        else:
            await response(scope, receive, send)

    return route
