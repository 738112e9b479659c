import contextlib
from types import SimpleNamespace

import pytest

from tests.support.sites import free_port
from web.receiving.forward import forward_port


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
