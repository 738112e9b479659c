import subprocess
import sys

# `Event.wait` holds this lock for a moment each time that it is called.
SIGNALLED_INSIDE_WAIT = """
import signal, threading
from whydown.signals import set_on_signal

stop = threading.Event()
set_on_signal(stop)
with stop._cond:
    signal.raise_signal(signal.SIGTERM)
stop.wait()
"""


def test_a_signal_that_comes_while_the_event_is_locked_still_stops_the_command():
    assert subprocess.run([sys.executable, "-c", SIGNALLED_INSIDE_WAIT], timeout=30).returncode == 0
