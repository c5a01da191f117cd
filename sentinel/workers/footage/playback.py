"""Has a child process cut each stretch, since a decoder must not be able to crash the server."""

import threading
import time
from pathlib import Path

from sentinel.store.footage.stretches import BusyError, Stretch
from sentinel.workers.footage.child import running_child

_PATIENCE_S = 120.0
_LOOK_UP_EVERY_S = 0.2


class Cutter:
    def __init__(self) -> None:
        self._closed = threading.Event()

    def cut(self, stretch: Stretch, path: Path) -> None:
        task, deadline_s = "sentinel.workers.footage.cutting:cut", time.monotonic() + _PATIENCE_S
        with running_child(task, stretch, path, is_awaited=True) as child:
            while child.receive(_LOOK_UP_EVERY_S) is None:
                if self._closed.is_set() or time.monotonic() > deadline_s:
                    raise BusyError(
                        "The server has no time to spare from live cameras. Try again later."
                    )

    def close(self) -> None:
        self._closed.set()
