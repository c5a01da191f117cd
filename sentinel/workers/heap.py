"""Gives freed memory back to the system."""

import ctypes
import platform
import time

_TRIM_EVERY_S = 5.0


def keep_trimming() -> None:
    """Never returns under glibc, which would keep the gaps in its heap for good."""
    if platform.libc_ver()[0] != "glibc":
        return
    trim = ctypes.CDLL(None).malloc_trim
    trim.argtypes = [ctypes.c_size_t]
    while True:
        time.sleep(_TRIM_EVERY_S)
        trim(0)
