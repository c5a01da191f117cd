"""Gives each picture of a recording its time, and notices the stretches that have none."""

from collections.abc import Callable

from sentinel.video.clock import MediaClock
from sentinel.video.places import Gap
from sentinel.video.stamps import JUMP_S

_LEAST_GAP_S = 0.5
_MOST_HELD_BACK = 16
"""How many pictures from before a damaged packet a decoder may hand out after it."""
# A recording cut from a stream cannot be decoded until its first key frame.
_LONGEST_LEAD_IN_S = 10.0


class Timeline:
    def __init__(self, period_s: float, on_gap: Callable[[Gap], None]) -> None:
        self._period_s = period_s
        self._on_gap = on_gap
        self._clock = MediaClock()
        self._start_s = 0.0
        self._stamp_s: float | None = None
        self._first_stamp_s: float | None = None
        self._undecoded_s = 0.0
        self._damaged_until = 0
        self.pictures = 0
        self.time_s = 0.0
        self.lost_s = 0.0
        """How much could not be decoded."""

    def resume_at(self, time_s: float) -> None:
        self._start_s = time_s

    def note_packet(self, stamp_s: float | None, *, damaged: bool, lost: bool) -> None:
        if self._first_stamp_s is None:
            self._first_stamp_s = stamp_s
        if damaged or lost:
            self._damaged_until = self.pictures + _MOST_HELD_BACK
        self._undecoded_s += self._period_s * lost

    def place(self, stamp_s: float | None) -> float | None:
        """The next picture's time. None for one that the decoder held back from before a gap."""
        if stamp_s is not None:
            if self._stamp_s is not None and stamp_s <= self._stamp_s - JUMP_S:
                return None
            self._stamp_s = stamp_s
        expected_s = self.time_s + self._period_s if self.pictures else self._start_s
        lead_in_s = 0.0 if self.pictures else self._lead_in_s(stamp_s)
        excused_s = lead_in_s if lead_in_s < _LONGEST_LEAD_IN_S else 0.0
        self.lost_s += max(self._undecoded_s - excused_s, 0.0)
        if lead_in_s > _LEAST_GAP_S:
            self._start_s += lead_in_s
        step_s = self._period_s + self._undecoded_s
        self.time_s = self._start_s + self._clock.advance(stamp_s, step_s)
        if self.time_s - expected_s > max(_LEAST_GAP_S, self._period_s):
            damaged = self.pictures < self._damaged_until
            self._on_gap(Gap("damaged" if damaged else "missing", expected_s, self.time_s))
        self.pictures += 1
        self._undecoded_s = 0.0
        return self.time_s

    def end(self, *, cut_short: bool, stated_s: float | None) -> None:
        end_s = self.time_s + self._period_s
        self.lost_s += self._undecoded_s
        if cut_short:
            self._on_gap(Gap("truncated", end_s, max(end_s, stated_s or 0.0)))
        elif self._undecoded_s > _LEAST_GAP_S:
            self._on_gap(Gap("damaged", end_s, end_s + self._undecoded_s))

    def _lead_in_s(self, stamp_s: float | None) -> float:
        """How far into the file the first picture is, when its start could not be decoded."""
        if stamp_s is None or self._first_stamp_s is None or not self._undecoded_s:
            return self._undecoded_s
        return max(stamp_s - self._first_stamp_s, 0.0)
