"""Has a child process cut each stretch, since a decoder must not be able to crash the server."""

import threading
import time
from pathlib import Path

from sentinel.store.footage.stretches import BusyError, Stretch
from sentinel.workers.footage.child import running_child

_PATIENCE_S = 120.0
_LOOK_UP_EVERY_S = 0.2


def cut_in_child(stretch: Stretch, path: Path, stopping: threading.Event) -> None:
    task, deadline_s = "sentinel.workers.footage.cutting:cut", time.monotonic() + _PATIENCE_S
    with running_child(task, stretch, path, is_awaited=True) as child:
        while child.receive(_LOOK_UP_EVERY_S) is None:
            if stopping.is_set() or time.monotonic() > deadline_s:
                raise BusyError("The server has no time to spare for this video. Try again later.")
