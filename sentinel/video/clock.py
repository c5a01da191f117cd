"""Turns a source's timestamps into times that start at 0 and strictly increase."""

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
        self._foreseen_s = 0.0

    def advance(self, stamp_s: float | None, expected_step_s: float) -> float:
        """The next frame's time. `expected_step_s` stands in for an unusable timestamp."""
        last_s = self._time_s
        time_s, self._offset_s = self._read(stamp_s, expected_step_s)
        if stamp_s is not None:
            self._stamp_s = stamp_s
        self._time_s = time_s if last_s is None else max(time_s, last_s + _LEAST_STEP_S)
        return self._time_s

    def foresee(self, stamp_s: float | None, expected_step_s: float) -> float:
        """The time of a frame that is left out. The gap that it leaves is then no fault."""
        time_s, _ = self._read(stamp_s, expected_step_s)
        self._foreseen_s = max(self._foreseen_s, time_s)
        return time_s

    def _read(self, stamp_s: float | None, expected_step_s: float) -> tuple[float, float | None]:
        """The time, and what to add to timestamps from then on."""
        last_s, offset_s = self._time_s, self._offset_s
        time_s = 0.0 if last_s is None else last_s + expected_step_s
        if stamp_s is None or stamp_s == self._stamp_s:
            return time_s, offset_s
        earliest_s = (last_s or 0.0) - _REORDERING_S
        latest_s = max(time_s, self._foreseen_s) + self._max_jump_s
        if offset_s is not None and earliest_s < stamp_s + offset_s < latest_s:
            return stamp_s + offset_s, offset_s
        return time_s, time_s - stamp_s
