"""A TCP proxy on loopback that cuts connections, at once or at a chosen message."""

import contextlib
import socket
import threading
from dataclasses import dataclass, field


@dataclass
class Trap:
    """Cuts the first connection that carries `at`, having carried `after`."""

    at: bytes
    after: bytes = b""
    delivers: float = 0.0
    """The share of that last read which still gets through."""
    sprung: threading.Event = field(default_factory=threading.Event)


class Proxy:
    def __init__(self, target):
        self.target = target
        """A port on loopback. While it is None, connections are closed at once."""
        self.trap = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        _shut(*self._sockets.copy())

    def close(self):
        _shut(self._listener)
        self._listener.close()
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._link, args=(self._listener.accept()[0],), daemon=True).start()

    def _link(self, near):
        with near, socket.socket() as far:
            self._sockets |= {near, far}
            if (target := self.target) and far.connect_ex(("127.0.0.1", target)) == 0:
                back = threading.Thread(target=self._pump, args=(far, near), daemon=True)
                back.start()
                self._pump(near, far)
                back.join()
            self._sockets -= {near, far}

    def _pump(self, source, sink):
        primed = None
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**18):
                if (trap := self.trap) and trap.after in data:
                    primed = trap
                if trap and trap is primed and trap.at in data:
                    self.trap = None
                    _shut(source)  # First, so that no reply can get back.
                    trap.sprung.set()
                    sink.sendall(data[: int(len(data) * trap.delivers)])
                    break
                sink.sendall(data)
        _shut(source, sink)


def _shut(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
