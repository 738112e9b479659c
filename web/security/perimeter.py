"""What holds for every request: no foreign Host, no request made by another site, and strict browser headers."""

import contextlib
import ipaddress
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from web.problems import problem_of, problem_response

PROBES = ("/healthz", "/readyz")
_CHECKED = {b"host", b"origin", b"sec-fetch-site"}
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Perimeter:
    def __init__(self, app: ASGIApp, *, checks_host: bool, hosts: Collection[str] = (), public_url: str = "") -> None:
        """Checking Host stops DNS rebinding, by which a web page could read a server that asks for no token."""
        self._app = app
        self._checks_host = checks_host
        self._public_origin = urlsplit(public_url.lower())._replace(path="").geturl()
        self._hosts = {"localhost", *(host.lower() for host in hosts), *filter(None, [_host_name(public_url)])}
        self._is_ours = lru_cache(maxsize=64)(self._is_own_host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message.get("headers", ())
                may_be_kept = scope["path"].startswith("/static/") or b"cache-control" in dict(own)
                message["headers"] = [*own, *_HEADERS, *([] if may_be_kept else [(b"cache-control", b"no-store")])]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" and scope["path"] not in PROBES else None
        await (problem_response(problem_of(refusal)) if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> HTTPException | None:
        headers = {name: value.decode("latin-1") for name, value in reversed(scope["headers"]) if name in _CHECKED}
        host, origin, site = headers.get(b"host", "").lower(), headers.get(b"origin"), headers.get(b"sec-fetch-site")
        if self._checks_host and not self._is_ours(host):
            return HTTPException(403, "this server does not answer to that Host; add it to WHYDOWN_ALLOWED_HOSTS")
        own_origin = not origin or origin.lower() in (f"http://{host}", f"https://{host}", self._public_origin)
        changes = scope["method"] not in ("GET", "HEAD")
        if (not own_origin and site != "same-origin") or (changes and site in ("cross-site", "same-site")):
            return HTTPException(403, "a request from another origin is refused")
        return None

    def _is_own_host(self, host: str) -> bool:
        if (name := _host_name(f"//{host}")) in self._hosts:
            return True
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return False


def _host_name(url: str) -> str:
    with contextlib.suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""
