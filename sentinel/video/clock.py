"""Turns a source's timestamps into times that start at 0 and strictly increase."""

import copy
import math

_LEAST_STEP_S = 0.001
# Some containers hand out the timestamps of reordered frames in the wrong order.
_REORDERING_S = 0.5


class MediaClock:
    """Follows the timestamps while they make sense, and carries on smoothly when they do not.

    A timestamp more than `max_jump_s` later than expected is a fault, not a gap in the video.
    """

    def __init__(self, max_jump_s: float = math.inf) -> None:
        self._max_jump_s = max_jump_s
        self._time_s: float | None = None
        self._stamp_s: float | None = None
        self._offset_s: float | None = None

    def foresee(self, stamp_s: float | None, expected_step_s: float) -> float:
        """The time of a frame that is passed over, perhaps out of order."""
        return copy.copy(self).advance(stamp_s, expected_step_s)

    def advance(self, stamp_s: float | None, expected_step_s: float) -> float:
        """The next frame's time. `expected_step_s` stands in for an unusable timestamp."""
        last_s = self._time_s
        time_s = 0.0 if last_s is None else last_s + expected_step_s
        if stamp_s is not None and stamp_s != self._stamp_s:
            self._stamp_s = stamp_s
            earliest_s, latest_s = (last_s or 0.0) - _REORDERING_S, time_s + self._max_jump_s
            if self._offset_s is not None and earliest_s < stamp_s + self._offset_s < latest_s:
                time_s = stamp_s + self._offset_s
            else:
                self._offset_s = time_s - stamp_s
        self._time_s = time_s if last_s is None else max(time_s, last_s + _LEAST_STEP_S)
        return self._time_s
