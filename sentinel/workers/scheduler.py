"""Shares an overloaded machine: hands in mid-gesture first, then raised hands, then the search.

A camera that is late for want of a core imposes cuts on every camera of every worker, deeper the
later it is, and sooner if it shows a gesture. What is cut is rationed, never stopped.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from sentinel.detection.motion import MotionDetector
from sentinel.geometry import Box
from sentinel.hands.search import MIN_HAND_PX
from sentinel.inference.work import Work
from sentinel.video.frame import Frame
from sentinel.video.thinning import Pace
from sentinel.workers.meter import Meter
from sentinel.workers.pressure import Cut, Pressure


@dataclass(frozen=True, slots=True)
class _Trigger:
    late_s: float
    late_in_gesture_s: float
    lasts_s: float


_TRIGGERS = {
    Cut.UNCHANGED_FRAMES: _Trigger(0.2, 0.12, lasts_s=300),
    Cut.GLANCES: _Trigger(0.3, 0.12, lasts_s=0.5),
    Cut.SEARCHES: _Trigger(0.5, 0.2, lasts_s=0.5),
    Cut.MAKE_WAY: _Trigger(math.inf, 0.2, lasts_s=0.2),
    Cut.QUIET_FRAMES: _Trigger(1.5, 1.3, lasts_s=3.0),
    Cut.RAISED_FRAMES: _Trigger(1.9, 1.6, lasts_s=2.0),
}


@dataclass(frozen=True, slots=True)
class _Ration:
    cut: Cut
    pause_s: float
    """The work still runs this often, or an overloaded camera would never see anyone new."""


_RATIONS = {Work.PEOPLE: _Ration(Cut.SEARCHES, 1.5), Work.GLANCE: _Ration(Cut.GLANCES, 3.0)}

_URGENT_FOR_S = 3.0
"""After a camera last asked for such work. It outlasts the gap between a resting one's pictures."""
_EMPTY_AFTER_S = 6.0
"""As long as a hand may be withdrawn between two folds."""
_WELCOME_S = 8.0
"""Whoever enters an empty scene is watched in full for this long, whatever the cuts."""
_TURN_S, _BETWEEN_TURNS_S = 4.0, 30.0
"""However deep the cuts, a raised hand gets a turn at full rate, in which to begin a gesture."""
_LONGEST_WAIT_S, _WAIT_STEP_S = 1.2, 0.025
"""From a frame's arrival. The system shares cores equally, so only waiting gives a gesture more."""
_MODEST_SPENDING_S, _SPENDING_MEMORY_S = 0.12, 3.0
"""A camera that has lately cost less CPU time is not rationed: what it asks for is someone new."""
_CONTENDED_STRETCH = 1.3
"""Decoding takes this many times its CPU time only while threads wait for cores."""
_STRETCH_DECAY = 0.9


class Scheduler(Pace):
    """For one camera. Its pipeline asks `admits`, and its decoder keeps the `Pace`."""

    def __init__(
        self,
        pressure: Pressure,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.meter = Meter()
        self.stays_awake = False
        """It neither rests nor dozes, as befits a camera that a vehicle depends on."""
        self.has_operator = False
        """Its searches are then not rationed, since a late one would lose the operator."""
        self._key_frames = MotionDetector()
        self._key_frame_box: Box | None = None
        self._pressure = pressure
        self._clock = clock
        self._sleep = sleep
        self._time_s = self._arrived_s = 0.0
        self._own_cuts: list[Cut] = []
        self._asked_at_s = dict.fromkeys(Work, -math.inf)
        self._admitted_s = dict.fromkeys(_RATIONS, -math.inf)
        self._turn_ends_s = self._stirred_s = self._welcome_ends_s = -math.inf
        self._spent_s, self._spent_at_s = 0.0, clock()
        self._decoding_wall_s = self._decoding_cpu_s = 0.0

    def begin_frame(self, time_s: float, arrived_s: float) -> None:
        """`time_s` is the frame's media time, and `arrived_s` is on the clock."""
        now_s, in_gesture = self._clock(), self._shows(Work.GESTURE)
        self._time_s, late_s = time_s, now_s - arrived_s
        self._arrived_s = arrived_s
        self._own_cuts = [
            cut
            for cut, trigger in _TRIGGERS.items()
            if late_s > (trigger.late_in_gesture_s if in_gesture else trigger.late_s)
        ]
        # A camera that is too much for its one thread gains nothing from others' idle cores.
        if self._decoding_wall_s > _CONTENDED_STRETCH * self._decoding_cpu_s:
            for cut in self._own_cuts:
                if cut is not Cut.RAISED_FRAMES or self._shows_a_hand():
                    self._pressure.impose(cut, now_s + _TRIGGERS[cut].lasts_s)
        self.meter.note_frame(now_s, late_s, is_rationed=self._is_rationed(Cut.SEARCHES))

    def end_frame(self, cpu_s: float) -> None:
        """`cpu_s` is what its analysis took."""
        before_s, self._spent_at_s = self._spent_at_s, self._clock()
        self._spent_s *= math.exp((before_s - self._spent_at_s) / _SPENDING_MEMORY_S)
        self._spent_s += cpu_s

    def admits(self, work: Work) -> bool:
        self._asked_at_s[work] = now_s = self._clock()
        # Any person or movement in the picture has the pipeline ask for more than its search.
        if work is not Work.PEOPLE:
            if _EMPTY_AFTER_S < now_s - self._stirred_s < math.inf:
                self.welcome()
            self._stirred_s = now_s
        if work is Work.RAISED and now_s - self._turn_ends_s > _BETWEEN_TURNS_S:
            self._turn_ends_s = now_s + _TURN_S
        if not self._is_within_ration(work):
            self.meter.note_declined(work)
            return False
        self.make_way(self._arrived_s)
        return True

    def _is_within_ration(self, work: Work) -> bool:
        ration = _RATIONS.get(work)
        if ration is None:
            return True
        paused_s = self._time_s - self._admitted_s[work]
        # A pause of 0 means that this frame was granted the work, and may finish it.
        if 0 < paused_s < ration.pause_s and self._is_rationed(ration.cut):
            return False
        self._admitted_s[work] = self._time_s
        return True

    def make_way(self, arrived_s: float) -> None:
        while (
            self._pressure.is_in_force(Cut.MAKE_WAY, now_s := self._clock())
            and now_s - arrived_s < _LONGEST_WAIT_S
            and not self._shows(Work.GESTURE)
        ):
            self._sleep(_WAIT_STEP_S)

    @property
    def is_short(self) -> bool:
        """Whether anything is being given up."""
        return any(self._is_cut(cut) for cut in Cut if cut is not Cut.UNCHANGED_FRAMES)

    def may_rest(self) -> bool:
        now_s = self._clock()
        if self._shows(Work.GESTURE) or now_s < self._turn_ends_s or self._is_welcoming():
            return False
        if self.stays_awake:
            return False
        cut = Cut.RAISED_FRAMES if self._shows(Work.RAISED) else Cut.QUIET_FRAMES
        return self._pressure.is_in_force(cut, now_s)

    def may_doze(self) -> bool:
        now_s = self._clock()
        is_empty = not self.stays_awake and now_s - self._stirred_s > _EMPTY_AFTER_S
        return is_empty and self._pressure.is_in_force(Cut.UNCHANGED_FRAMES, now_s)

    def differs(self, key_frame: Frame) -> bool:
        self._key_frames.watch(key_frame)
        sizes_px = [max(patch.width, patch.height) for patch in self._key_frames.take()]
        box_before, self._key_frame_box = self._key_frame_box, key_frame.box
        if has_moved := max(sizes_px, default=0) >= MIN_HAND_PX:
            self.welcome()
        return has_moved or key_frame.box != box_before

    def must_wake(self) -> bool:
        return (self._shows_a_hand() or self._is_welcoming()) and not self.may_rest()

    def note_decoding(self, wall_s: float, cpu_s: float) -> None:
        self._decoding_wall_s = _STRETCH_DECAY * self._decoding_wall_s + wall_s
        self._decoding_cpu_s = _STRETCH_DECAY * self._decoding_cpu_s + cpu_s

    def note_skipped(self) -> None:
        self.meter.note_skipped(self._clock())

    def note_unchanged(self) -> None:
        self.meter.note_unchanged()

    def welcome(self) -> None:
        """Has the camera watched in full for a while, whatever the cuts."""
        self._welcome_ends_s = self._clock() + _WELCOME_S

    def _is_welcoming(self) -> bool:
        return self._clock() < self._welcome_ends_s

    def _shows(self, work: Work) -> bool:
        return self._clock() - self._asked_at_s[work] < _URGENT_FOR_S

    def _shows_a_hand(self) -> bool:
        return self._shows(Work.GESTURE) or self._shows(Work.RAISED)

    def _is_rationed(self, cut: Cut) -> bool:
        if self.has_operator and cut is Cut.SEARCHES:
            return False
        return self._spent_s > _MODEST_SPENDING_S and not self._is_welcoming() and self._is_cut(cut)

    def _is_cut(self, cut: Cut) -> bool:
        return cut in self._own_cuts or self._pressure.is_in_force(cut, self._clock())
