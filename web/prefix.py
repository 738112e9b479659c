"""Serves under a path, such as https://ops.example.com/whydown.

Routes, templates and redirects are all written as if whydown were at the root. The prefix is taken off each request
here, and put on each reply: on its headers here, and on a page's links by `with_prefixed_links`.
"""

import re
from urllib.parse import urlsplit

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Text from a log cannot look like this, since its quotes are escaped.
_LINK = re.compile(r'(\s(?:href|src|action|formaction)=")(?=/(?!/))')
_COOKIE_PATH = re.compile(r"; Path=/(?=;|$)")


def prefix_of(public_url: str) -> str:
    """Gives "/whydown", or "" at the root."""
    return urlsplit(public_url).path.rstrip("/")


def without_prefix(path: str, prefix: str) -> str:
    return path.removeprefix(prefix) or "/" if path == prefix or path.startswith(f"{prefix}/") else path


def with_prefixed_links(html: str, prefix: str) -> str:
    return _LINK.sub(rf"\g<1>{prefix}", html) if prefix else html


def is_own_path(prefix: str, app: FastAPI) -> bool:
    """Under `/logs`, a request for `/logs` could mean the front page or, from a proxy that strips, the log search."""
    return bool(prefix) and any(f"{route.path}/".startswith(f"{prefix}/") for route in iter_route_contexts(app.routes))


class UnderPrefix:
    """Takes requests with the prefix and without, so a proxy may strip it or not, and probes need not know it."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_prefixed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [(name, self._prefixed(name, value)) for name, value in message["headers"]]
            await send(message)

        if self._prefix and scope["type"] == "http":
            scope["path"] = without_prefix(scope["path"], self._prefix)
            await self._app(scope, receive, send_prefixed)
        else:
            await self._app(scope, receive, send)

    def _prefixed(self, name: bytes, value: bytes) -> bytes:
        if name == b"location":
            # Every redirect stays on this server. Starlette's own name the host, which behind a proxy may be private.
            return self._prefix.encode() + urlsplit(value)._replace(scheme=b"", netloc=b"").geturl()
        if name == b"set-cookie":
            # The host's other applications are not sent the session.
            return _COOKIE_PATH.sub(f"; Path={self._prefix}", value.decode("latin-1")).encode("latin-1")
        return value
