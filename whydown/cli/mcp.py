"""`whydown mcp`"""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from whydown.cli.common import fail
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, client_or_fail


def mcp(url: ServerUrl = DEFAULT_URL, token: ServerToken = None, ca_file: CaFile = None) -> None:
    """Let an assistant read a server's incidents and logs, by MCP on standard input and output."""
    from web.assistants import NEEDS_THE_EXTRA

    if not find_spec("mcp"):
        fail(NEEDS_THE_EXTRA)
    from mcp.server.mcpserver.exceptions import ToolError

    from web.assistants.tools import build_server
    from whydown.client import ServerError

    client = client_or_fail(url, token, ca_file)

    def ask(path: str, parameters: Mapping[str, Any], body: bytes | None) -> Any:
        try:
            return client.get(path, parameters) if body is None else client.post(path, body, parameters)
        except ServerError as error:
            raise ToolError(str(error)) from None

    build_server(ask).run("stdio")
