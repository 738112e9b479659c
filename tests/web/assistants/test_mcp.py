"""`/mcp` and `whydown mcp`, through the SDK's own client."""

import asyncio
import contextlib
import os
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.outages import crash_loop
from tests.support.records import traceback
from tests.support.sites import Server
from tests.support.terminal import terminal_of

ADMIN, TEAM, SHIPPER = (f"{name}-0123456789abcdef" for name in ("admin", "team", "shipper"))
TOKENS = f"{ADMIN} scopes=admin; {TEAM} scopes=read namespaces=ml; {SHIPPER} scopes=ingest"
HELLO = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture(scope="module")
def server(new_database, tmp_path_factory):
    with new_database() as url:
        env = {"WHYDOWN_DATABASE_URL": url, "WHYDOWN_TOKENS": TOKENS, "WHYDOWN_PUBLIC_URL": "http://localhost/ops"}
        running = Server(tmp_path_factory.mktemp("server") / "server.log", env, token=ADMIN).start()
        crash_loop(running)
        running.send(traceback("KeyError: 'hidden-key'"), namespace="hidden-space", pod="hidden-work-0", start=None)
        running.settle()
        yield running
        running.stop()


@contextlib.asynccontextmanager
async def connected(server, way, token):
    if way == "stdio":
        env = {**os.environ, "WHYDOWN_URL": server.url, "WHYDOWN_TOKEN": token}
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "whydown", "mcp"], env=env)
        ) as client:
            yield client
        return
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(f"{server.url}/ops/mcp", http_client=http)
        async with Client(transport, mode="legacy" if way == "http, with the handshake" else "auto") as client:
            yield client


@pytest.mark.parametrize("way", ["http", "http, with the handshake", "stdio"])
def test_an_assistant_finds_why_a_server_is_down_and_sees_only_its_tokens_namespace(server, way):
    (hidden,) = server.incidents(namespace="hidden-space")
    before = server.get("status")["lines_stored"], server.get("changes")["next_cursor"]

    async def converse():
        async with connected(server, way, TEAM) as client:
            called = set()

            async def call(name, **arguments):
                called.add(name)
                result = await client.call_tool(name, arguments)
                assert not result.is_error and "hidden-" not in str(result), result
                return result.structured_content

            (listed,) = (await call("list_incidents"))["incidents"]
            assert (listed["condition"], listed["cause"]) == ("down", "deps.module-missing")
            assert "opencv-python" in (await call("get_incident", id=listed["id"]))["remedy"]
            evidence = await call("get_evidence", id=int(listed["id"]))
            assert "No module named 'cv2'" in evidence["evidence"][0]["text"]
            assert "Application startup failed" in evidence["log"][-1]["text"]
            assert len((await call("search_logs", q="Traceback"))["lines"]) == 3
            changes = await call("list_changes")
            assert [each["incident"]["id"] for each in changes["changes"]] == [listed["id"]]
            assert (await call("list_changes", cursor=changes["next_cursor"]))["changes"] == []
            assert [each["workload"] for each in (await call("list_workloads"))["workloads"]] == ["vision"]
            (found,) = (await call("diagnose", text=traceback("OSError: [Errno 28] No space left on device")))[
                "incidents"
            ]
            assert found["cause"]["id"] == "host.disk-full"

            for name, arguments, complaint in (
                ("get_incident", {"id": hidden["id"]}, "no incident with this id"),
                ("get_evidence", {"id": "../status"}, "no incident with this id"),
                ("search_logs", {"since": "yesterday"}, "since"),
            ):
                refused = await client.call_tool(name, arguments)
                assert refused.is_error and complaint in refused.content[0].text
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools if tool.annotations.read_only_hint} == called and len(tools) == len(
                called
            )

    asyncio.run(converse())
    assert (server.get("status")["lines_stored"], server.get("changes")["next_cursor"]) == before


def test_the_route_needs_a_token_that_may_read_and_refuses_another_site(server):
    def status(**headers):
        return server.http.post("/mcp", json=HELLO, headers={"Accept": "application/json", **headers}).status_code

    assert (status(), status(Authorization=""), status(Authorization=f"Bearer {SHIPPER}")) == (200, 401, 403)
    assert status(Origin="https://example.com") == 403


def test_without_the_extra_both_say_how_to_get_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    reply, result = site.http.post("/mcp", json=HELLO), terminal_of(site, monkeypatch)("mcp")
    assert (reply.status_code, result.exit_code) == (501, 2)
    assert "whydown[mcp]" in reply.text and "whydown[mcp]" in result.stderr
