"""`/mcp`. It keeps no session, so any replica can answer."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import anyio.from_thread
import httpx
from fastapi import APIRouter, HTTPException, Request, Response
from starlette.types import Receive, Scope, Send

from web.assistants import NEEDS_THE_EXTRA
from web.security.guards import Reader

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

router = APIRouter(include_in_schema=False)


@router.post("/mcp")
def answer_mcp(request: Request, _caller: Reader) -> Response:
    if not find_spec("mcp"):
        raise HTTPException(501, NEEDS_THE_EXTRA)
    # The SDK takes a second to import, which most servers need never spend.
    from mcp.server.mcpserver.exceptions import ToolError

    from web.assistants.tools import build_server

    def ask(path: str, parameters: Mapping[str, Any], body: bytes | None) -> Any:
        reply = anyio.from_thread.run(_as_the_caller, request, path, parameters, body)
        if not reply.is_success:
            raise ToolError(reply.json()["detail"])
        return reply.json()

    return _Exchange(build_server(ask))


async def _as_the_caller(
    request: Request, path: str, parameters: Mapping[str, Any], body: bytes | None
) -> httpx.Response:
    """Asks this application, from the same address and with the same credentials, without going over the network."""
    headers = [pair for pair in request.headers.raw if not pair[0].startswith((b"content-", b"transfer-", b"accept"))]
    transport = httpx.ASGITransport(request.app, raise_app_exceptions=False, client=request.client or ("", 0))
    async with httpx.AsyncClient(transport=transport, headers=headers, follow_redirects=True) as client:
        url = httpx.URL(scheme=request.url.scheme, host="localhost", path=path)
        return await client.request("GET" if body is None else "POST", url, params=parameters, content=body)


class _Exchange(Response):
    """Leaves the request's body, and the reply, to the SDK."""

    def __init__(self, server: "MCPServer[None]") -> None:
        super().__init__()
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.transport_security import TransportSecuritySettings

        # The perimeter has checked Host and Origin already, and knows the public ones.
        security = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        self._server.streamable_http_app(json_response=True, stateless_http=True, transport_security=security)
        async with self._server.session_manager.run():
            await self._server.session_manager.handle_request(scope, receive, send)
