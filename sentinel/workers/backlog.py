"""The short queue between a camera's decoder and its pipeline, and what to skip as it fills."""

import math
import threading
import time
from collections import deque
from dataclasses import dataclass

from sentinel.inference.work import Work
from sentinel.video.frame import Frame

CAPACITY = 32
LONGEST_WAIT_S = 1.0

_STALL_S = 0.5
_CATCH_UP_RATIO = 3.0
"""How long a burst may take to analyse, for each second of the stall that made it."""
_CATCH_UP_FULLNESS = 0.25


@dataclass(frozen=True, slots=True)
class Arrival:
    frame: Frame
    at_s: float
    """On the monotonic clock."""


class Backlog:
    """Drops its oldest frames sooner than let the delay grow."""

    def __init__(self) -> None:
        self._arrivals: deque[Arrival] = deque()
        self._filled = threading.Condition()
        self._patient_until_s = -math.inf
        self.dropped_at_s = -math.inf

    def wait_for_room(self, silence_s: float) -> None:
        """`silence_s` is how long the next frame took to come.

        What a stall held up comes in a burst. For a while, it waits in the network's buffers,
        still compressed, so that none of it is dropped and no work is declined.
        """
        now_s = time.monotonic()
        if silence_s > _STALL_S:
            self._patient_until_s = max(self._patient_until_s, now_s + _CATCH_UP_RATIO * silence_s)
        timeout_s = min(self._patient_until_s - now_s, LONGEST_WAIT_S)
        with self._filled:
            self._filled.wait_for(lambda: self._fullness() < _CATCH_UP_FULLNESS, timeout_s)

    def put(self, arrival: Arrival) -> None:
        with self._filled:
            self._arrivals.append(arrival)
            while self._fullness() > 1:
                self._arrivals.popleft()
                self.dropped_at_s = arrival.at_s
            self._filled.notify_all()

    def take(self, timeout_s: float) -> Arrival | None:
        with self._filled:
            self._filled.wait_for(lambda: self._arrivals, timeout_s)
            self._filled.notify_all()
            return self._arrivals.popleft() if self._arrivals else None

    def fullness(self) -> float:
        """From 0, when nothing waits, to 1, when frames are about to be dropped."""
        with self._filled:
            return self._fullness()

    def _fullness(self) -> float:
        if not self._arrivals:
            return 0.0
        span_s = self._arrivals[-1].at_s - self._arrivals[0].at_s
        return max(len(self._arrivals) / CAPACITY, span_s / LONGEST_WAIT_S)


@dataclass(frozen=True, slots=True)
class _Ration:
    fullness: float
    """The work is declined when the backlog is fuller than this."""
    pause_s: float
    """It still runs this often, or an overloaded camera would never see anyone new."""


_RATIONS = {Work.PEOPLE: _Ration(0.6, 1.5), Work.GLANCE: _Ration(0.3, 3.0)}


class Shedder:
    """Declines the least urgent work first, so that frames are the last thing to go."""

    def __init__(self) -> None:
        self._fullness = 0.0
        self._time_s = 0.0
        self._admitted_at_s = dict.fromkeys(_RATIONS, -math.inf)

    def begin_frame(self, time_s: float, fullness: float) -> None:
        self._time_s, self._fullness = time_s, fullness

    def admits(self, work: Work) -> bool:
        ration = _RATIONS.get(work)
        if ration is None:
            return True
        paused_s = self._time_s - self._admitted_at_s[work]
        # A pause of 0 means that this frame was granted the work, and may finish it.
        if self._fullness > ration.fullness and 0 < paused_s < ration.pause_s:
            return False
        self._admitted_at_s[work] = self._time_s
        return True
