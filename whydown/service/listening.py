"""Opens the server's sockets."""

import contextlib
import os
import socket
from collections.abc import Iterator

from whydown.settings import SettingsError

EVERY_ADDRESS = "all"


def addresses_of(host: str) -> list[str]:
    """A pod may have IPv4, IPv6 or both, and a kernel may lack IPv6."""
    if host != EVERY_ADDRESS:
        return [host]
    try:
        socket.socket(socket.AF_INET6).close()
    except OSError:
        return ["0.0.0.0"]
    return ["0.0.0.0", "::"]


@contextlib.contextmanager
def listening(host: str, port: int) -> Iterator[list[socket.socket]]:
    """Gives a socket for each address, all on one port."""
    with contextlib.ExitStack() as stack:
        sockets = []
        for address in addresses_of(host):
            family = socket.AF_INET6 if ":" in address else socket.AF_INET
            try:
                sockets.append(stack.enter_context(socket.create_server((address, port), family=family, backlog=4096)))
            except OSError as error:
                why = os.strerror(error.errno) if error.errno and error.errno > 0 else error
                advice = "choose another with --host or --port"
                raise SettingsError(f"cannot listen on {address}:{port}: {why}; {advice}") from None
            port = sockets[0].getsockname()[1]
        yield sockets
