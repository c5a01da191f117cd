"""The short queue between a camera's decoder and its pipeline."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from sentinel.video.frame import Frame

CAPACITY = 2
"""A decoder keeps the memory of the most pictures it ever had out, so video waits undecoded."""
LONGEST_WAIT_S = 2.0


@dataclass(frozen=True, slots=True)
class Arrival:
    frame: Frame
    at_s: float
    """On the monotonic clock."""


class Backlog:
    """Holds the decoder back, but drops its oldest frames sooner than let the delay grow."""

    def __init__(self, on_drop: Callable[[], None]) -> None:
        self._on_drop = on_drop
        self._arrivals: deque[Arrival] = deque()
        self._changed = threading.Condition()

    def put(self, arrival: Arrival) -> None:
        with self._changed:
            patience_s = arrival.at_s + LONGEST_WAIT_S - time.monotonic()
            if not self._changed.wait_for(lambda: len(self._arrivals) < CAPACITY, patience_s):
                self._arrivals.popleft()
                self._on_drop()
            self._arrivals.append(arrival)
            self._changed.notify()

    def take(self, timeout_s: float) -> Arrival | None:
        with self._changed:
            self._changed.wait_for(lambda: self._arrivals, timeout_s)
            self._changed.notify()
            return self._arrivals.popleft() if self._arrivals else None
