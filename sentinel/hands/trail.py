"""Follows one hand from frame to frame by its own landmarks, forwards or backwards in time."""

import math
from collections.abc import Sequence

import numpy as np

from sentinel.geometry import Floats
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.pose import HandPose
from sentinel.video.frame import Frame

MIN_PRESENCE = 0.4
CHANGE = 0.2
"""A fingertip that moves this many hand lengths against the palm has changed the hand's shape."""
GIVE_UP_S = 0.5
"""How long an unreadable hand is still expected where its last movement leads."""

_STILL_STRIDE_S = 0.25
_STRIDE_LENGTHS = 0.4
_ALERT_S = 1.2


class Trail:
    """Reads a still hand a few times a second, and every frame around a change of its shape."""

    def __init__(self, reader: LandmarkReader, start: HandPose, velocity: Floats) -> None:
        self._reader = reader
        self.last = self._settled = start
        self.velocity = velocity
        """Pixels per second."""
        self.length_px = start.length_px
        self.tried_s = start.time_s
        self.changed_s = math.inf
        self._readings = 1

    @property
    def lost_for_s(self) -> float:
        return abs(self.tried_s - self.last.time_s)

    def expected_at(self, time_s: float) -> Floats:
        elapsed_s = min(max(time_s - self.last.time_s, -GIVE_UP_S), GIVE_UP_S)
        return self.last.centre + self.velocity * elapsed_s

    def follow(self, frames: Sequence[Frame]) -> list[HandPose]:
        """The poses in `frames`, which lead away from `tried_s`. Frames not yet due are left."""
        poses: list[HandPose] = []
        passed: list[Frame] = []
        for frame in frames:
            if self.lost_for_s > GIVE_UP_S:
                break
            passed.append(frame)
            if abs(frame.time_s - self.tried_s) >= self._stride_s():
                poses += self._leap(passed)
                passed = []
        return poses

    def _stride_s(self) -> float:
        if self._readings < 2 or self.lost_for_s or abs(self.tried_s - self.changed_s) < _ALERT_S:
            return 0.0
        speed = math.hypot(*self.velocity) / self.length_px
        return min(_STILL_STRIDE_S, _STRIDE_LENGTHS / max(speed, 1e-3))

    def _leap(self, frames: Sequence[Frame]) -> list[HandPose]:
        """Reads the last frame, and the others only if something happened in between."""
        if len(frames) > 1:
            pose = self._read(frames[-1])
            if pose and pose.shape_change(self._settled) < CHANGE:
                return [self._accept(pose)]
        poses = []
        for frame in frames:
            self.tried_s = frame.time_s
            if pose := self._read(frame):
                poses.append(self._accept(pose))
        return poses

    def _read(self, frame: Frame) -> HandPose | None:
        expected = self.expected_at(frame.time_s)
        pose = self._reader.read(frame, expected, self.length_px, self.last.angle)
        if pose.presence >= MIN_PRESENCE and math.dist(pose.centre, expected) > self.length_px / 4:
            # The model misreads fingers near the edge of its crop.
            pose = self._reader.read(frame, pose.centre, self.length_px, pose.angle)
        is_same_size = 0.55 < pose.length_px / self.length_px < 1.6
        return pose if pose.presence >= MIN_PRESENCE and is_same_size else None

    def _accept(self, pose: HandPose) -> HandPose:
        elapsed_s = pose.time_s - self.last.time_s
        moved = (pose.centre - self.last.centre) / elapsed_s
        self.velocity = self.velocity + (moved - self.velocity) * _share(elapsed_s, 0.12)
        # The model sees a hand that fills whatever crop it gets, so a noisy size feeds on itself.
        self.length_px += (pose.length_px - self.length_px) * _share(elapsed_s, 0.3)
        if pose.shape_change(self._settled) >= CHANGE:
            self._settled, self.changed_s = pose, pose.time_s
        self.last, self.tried_s = pose, pose.time_s
        self._readings += 1
        return pose


def _share(elapsed_s: float, time_constant_s: float) -> float:
    return float(-np.expm1(-abs(elapsed_s) / time_constant_s))
