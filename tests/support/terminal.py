"""Runs a command that talks to a server, against a site in this process."""

import httpx
from typer.testing import CliRunner

from whydown.cli import app
from whydown.client import Client


def terminal_of(site, monkeypatch):
    """Gives a function that takes the arguments, and gives the result."""

    def forward(request):
        reply = site.http.request(request.method, str(request.url), content=request.read(), headers=request.headers.raw)
        return httpx.Response(reply.status_code, content=reply.content)

    def connect(client, *arguments):
        original(client, *arguments)
        client._http._transport, client._http._mounts = httpx.MockTransport(forward), {}

    original = Client.__init__
    monkeypatch.setattr(Client, "__init__", connect)
    return lambda *arguments, **options: CliRunner().invoke(app, list(map(str, arguments)), **options)
