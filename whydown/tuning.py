"""Sets the process up for work on large buffers and many short-lived objects."""

import ctypes
import gc
import sys

# From glibc's malloc.h
_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -2, -3, -8


def tune_process() -> None:
    # Reading makes few cycles, so the collector's default pace is mostly waste.
    gc.set_threshold(50_000, 20, 20)
    # By default each batch's buffers go back to the kernel, and the next batch pays a fault for every page.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, value in {_MMAP_THRESHOLD: 2**23, _TRIM_THRESHOLD: 2**25, _TOP_PAD: 2**22, _ARENA_MAX: 2}.items():
            mallopt(option, value)


def keep_pauses_short() -> None:
    """For the server, once it has loaded: a shipper should not wait for the pages that other threads render."""
    # By default it would wait 5 ms for the interpreter, at each of a request's many steps.
    sys.setswitchinterval(0.0002)
    # Pages leave cycles, and collecting 50,000 objects at once takes a tenth of a second.
    gc.freeze()
    gc.set_threshold(2000, 20, 50)
