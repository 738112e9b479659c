import contextlib
from types import SimpleNamespace

import pytest

from tests.support.sites import Server, free_port
from web.receiving.forward import forward_port


@pytest.fixture(scope="package")
def server(new_database, tmp_path_factory):
    """The real command, shared by these tests. Each keeps to names of its own."""
    with new_database() as url:
        port = free_port()
        log = tmp_path_factory.mktemp("server") / "server.log"
        running = Server(log, {"WHYDOWN_DATABASE_URL": url}, ("--forward-port", port)).start()
        running.forward_port = port
        yield running
        running.stop()


@pytest.fixture
def open_forward(site):
    """Gives a function that opens a forward port on `site`. It has the `port`, and a `close`."""
    with contextlib.ExitStack() as every:

        def start(shared_key="", tls=None):
            port, own = free_port(), every.enter_context(contextlib.ExitStack())
            listening = forward_port(
                site.services.intake, "127.0.0.1", port, cluster="edge", shared_key=shared_key, tls=tls
            )
            own.enter_context(site.http.portal.wrap_async_context_manager(listening))
            return SimpleNamespace(port=port, close=own.close)

        yield start
