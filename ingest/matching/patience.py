"""Bounds the time that a pattern may take, in a way that does not depend on what else the machine is doing."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def within(seconds: float, attempt: Callable[[float], Result]) -> Result:
    """Calls `attempt` with a timeout for the `regex` module. Raises TimeoutError once it has itself used `seconds`.

    That module's clock counts the time of every thread in the process, so a timeout alone proves nothing.
    """
    timeout = seconds
    while True:
        try:
            if timeout == seconds:
                return attempt(timeout)  # Reading a thread's clock is a system call, which most attempts can spare.
            started = time.thread_time()
            return attempt(timeout)
        except TimeoutError:
            if timeout > seconds and time.thread_time() - started >= seconds:
                raise
            timeout *= 2
