"""Reads the operator's next sign, running only the recognisers for those that are wanted."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.bodies.trunk import Trunk
from sentinel.bodies.wrists import WristReader
from sentinel.commanding.counting import number_shown, recounted
from sentinel.commanding.pointing import AWAY, bearing_deg
from sentinel.commands import Direction
from sentinel.config.recognition import Recognition
from sentinel.gestures.body.reader import BodySpotter
from sentinel.gestures.recogniser import BodyRecogniser
from sentinel.hands.fingers import count_fingers
from sentinel.rules.composer import Sign, Wanted
from sentinel.video.frame import Frame

_HISTORY_S = 4.5
_HOLD_S, _LEAST_POSES = 0.9, 4
_SPARSE_HOLD_S = 1.6
"""Where frames are skipped, the same number of poses takes longer to come."""
_AGREEMENT = 0.7
_STEADY_HANDS = 0.3
"""How far a counting hand may drift, in its lengths. Two fingers that circle are no number."""


class SignReader:
    """For one raising of the arms. `heading` is the camera's, where it is known."""

    def __init__(
        self,
        models: Sequence[BodyRecogniser],
        wrists: WristReader,
        settings: Recognition,
        heading: float | None,
    ) -> None:
        self._spotters = [BodySpotter(model, settings) for model in models]
        self._wrists = wrists
        self._heading = heading
        self._poses: deque[BodyPose] = deque()
        self._numbers: WeakKeyDictionary[BodyPose, int | None] = WeakKeyDictionary()

    def read(
        self, frame: Frame, poses: Sequence[BodyPose], trunk: Trunk, wanted: Wanted
    ) -> Sign | None:
        """`poses` are the new ones. The last is of `frame`."""
        spotters = [it for it in self._spotters if wanted.gestures & {*it.recogniser.classes}]
        self._poses += poses
        needs_hands = any(it.recogniser.needs.hands for it in spotters)
        if wanted.number or needs_hands:
            self._read_hands(frame, trunk)
        if wanted.number:
            reread = partial(self._wrists.reread, frame)
            self._numbers[self._poses[-1]] = recounted(self._poses[-1], trunk, reread)
        while frame.time_s - self._poses[0].time_s > _HISTORY_S:
            self._poses.popleft()
        gestures = [
            Sign(name, made.confidence)
            for spotter in spotters
            for made, _ in spotter.read(self._poses)
            if (name := spotter.recogniser.classes[made.index]) in wanted.gestures
        ]
        return next(iter(gestures or self._held(trunk, wanted)), None)

    def _read_hands(self, frame: Frame, trunk: Trunk) -> None:
        *earlier, pose = self._poses
        if not any(pose.hands):
            hands = self._wrists.read(
                frame, pose.keypoints, trunk, earlier[-1] if earlier else None
            )
            self._poses[-1] = replace(pose, hands=hands)

    def _held(self, trunk: Trunk, wanted: Wanted) -> Iterator[Sign]:
        end_s = self._poses[-1].time_s
        held = [pose for pose in self._poses if end_s - pose.time_s <= _HOLD_S]
        if len(held) < _LEAST_POSES:
            held = [it for it in self._poses if end_s - it.time_s <= _SPARSE_HOLD_S][-_LEAST_POSES:]
        if len(held) < _LEAST_POSES or any(it.activity is not Activity.STATIC for it in held[-2:]):
            return
        if wanted.direction and (agreed := _agreed([bearing_deg(it, trunk) for it in held])):
            bearing, share = agreed
            # Fingers that are counted overhead are no direction.
            hands = filter(None, held[-1].hands)
            if bearing != AWAY or all((count_fingers(hand) or 0) <= 1 for hand in hands):
                yield Sign(self._direction(bearing), share)
        agreed = _agreed([self._numbers.get(pose) for pose in held]) if wanted.number else None
        # Second looks may bear out a first one, and never give a number by themselves.
        if agreed and _is_steady(held) and agreed[0] in (number_shown(it, trunk) for it in held):
            yield Sign(*agreed)

    def _direction(self, bearing: int) -> Direction:
        if self._heading is None:
            return Direction(bearing, "camera")
        return Direction((self._heading + bearing) % 360, "north")


def _agreed(readings: Sequence[int | None]) -> tuple[int, float] | None:
    """The value that most poses give and none contradicts, with their share."""
    votes = Counter(readings)
    share = 1 - votes.pop(None, 0) / len(readings)
    values = [value for value in votes if value is not None]
    return (values[0], share) if len(values) == 1 and share >= _AGREEMENT else None


def _is_steady(held: Sequence[BodyPose]) -> bool:
    for side in (0, 1):
        if hands := [hand for pose in held if (hand := pose.hands[side])]:
            drift_px = math.hypot(*np.ptp([hand.centre for hand in hands], axis=0))
            if drift_px > _STEADY_HANDS * hands[-1].length_px:
                return False
    return True
