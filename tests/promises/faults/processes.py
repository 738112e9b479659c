"""Finds and measures the processes that the harness started. It reads /proc, and so needs Linux."""

import contextlib
import os
import re
import signal
from pathlib import Path

HAS_PROC = Path("/proc/self/status").exists()


def _field(pid, name):
    with contextlib.suppress(OSError):
        if found := re.search(rf"^{name}:\s+(\S+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE):
            return found[1]
    return None


def is_running(pid):
    return _field(pid, "State") not in (None, "Z", "X")


def children_of(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if _field(pid, "PPid") == str(parent) and is_running(pid)]


def kill(*pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def peak_mebibytes(pid):
    return int(_field(pid, "VmHWM")) // 1024
