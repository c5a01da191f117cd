"""Reads the operator's next sign, running only the recognisers for those that are wanted."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.bodies.trunk import Trunk
from sentinel.bodies.wrists import WristReader
from sentinel.commanding.counting import number_shown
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

    def read(
        self, frame: Frame, poses: Sequence[BodyPose], trunk: Trunk, wanted: Wanted
    ) -> Sign | None:
        """`poses` are the new ones. The last is of `frame`."""
        spotters = [it for it in self._spotters if wanted.gestures & {*it.recogniser.classes}]
        self._poses += poses
        needs_hands = any(it.recogniser.needs.hands for it in spotters)
        if wanted.number or needs_hands:
            self._read_hands(frame, trunk)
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
        if len(held) < _LEAST_POSES or any(it.activity is not Activity.STATIC for it in held[-2:]):
            return
        if wanted.direction and (agreed := _agreed(held, trunk, bearing_deg)):
            bearing, share = agreed
            # Fingers that are counted overhead are no direction.
            hands = filter(None, held[-1].hands)
            if bearing != AWAY or all((count_fingers(hand) or 0) <= 1 for hand in hands):
                yield Sign(self._direction(bearing), share)
        if wanted.number and _is_steady(held) and (agreed := _agreed(held, trunk, number_shown)):
            yield Sign(*agreed)

    def _direction(self, bearing: int) -> Direction:
        if self._heading is None:
            return Direction(bearing, "camera")
        return Direction((self._heading + bearing) % 360, "north")


def _agreed(
    held: Sequence[BodyPose], trunk: Trunk, measure: Callable[[BodyPose, Trunk], int | None]
) -> tuple[int, float] | None:
    """The value that most poses give and none contradicts, with their share."""
    votes = Counter(measure(pose, trunk) for pose in held)
    share = 1 - votes.pop(None, 0) / len(held)
    values = [value for value in votes if value is not None]
    return (values[0], share) if len(values) == 1 and share >= _AGREEMENT else None


def _is_steady(held: Sequence[BodyPose]) -> bool:
    for side in (0, 1):
        if hands := [hand for pose in held if (hand := pose.hands[side])]:
            drift_px = math.hypot(*np.ptp([hand.centre for hand in hands], axis=0))
            if drift_px > _STEADY_HANDS * hands[-1].length_px:
                return False
    return True
