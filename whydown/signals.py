"""Stops a long-running command on SIGTERM or SIGINT."""

import signal
import threading


def set_on_signal(stop: threading.Event) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        # From another thread, as this one may hold the event's lock when the signal comes.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
