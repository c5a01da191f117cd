"""Which cuts are in force on this machine. Every worker process shares one record of them."""

import ctypes
import mmap
import multiprocessing
import os
from enum import IntEnum
from pathlib import Path


class Cut(IntEnum):
    """What is given up under overload, from first to last. Hands in mid-gesture never are."""

    UNCHANGED_FRAMES = 0
    """Those between two key frames that show the same empty scene."""
    GLANCES = 1
    SEARCHES = 2
    MAKE_WAY = 3
    """Cameras that show no gesture wait before they decode or run a model."""
    QUIET_FRAMES = 4
    """All but the key frames of cameras that show no raised hand."""
    RAISED_FRAMES = 5
    """The same, of those that show a raised hand but no gesture."""


class Pressure:
    """For each cut, the time on the monotonic clock at which it lapses.

    It needs no lock and nothing to be handed back, so a worker may die at any moment.
    """

    def __init__(self, file: Path | None = None) -> None:
        """Child processes share it by being given it, and others by naming the same `file`."""
        context = multiprocessing.get_context("spawn")
        self._until_s = _mapped(file) if file else context.RawArray("d", len(Cut))

    def impose(self, cut: Cut, until_s: float) -> None:
        self._until_s[cut] = max(self._until_s[cut], until_s)

    def is_in_force(self, cut: Cut, now_s: float) -> bool:
        return bool(now_s < self._until_s[cut])


def _mapped(path: Path) -> ctypes.Array[ctypes.c_double]:
    times = ctypes.c_double * len(Cut)
    with path.open("a+b") as file:
        os.ftruncate(file.fileno(), ctypes.sizeof(times))
        return times.from_buffer(mmap.mmap(file.fileno(), 0))
