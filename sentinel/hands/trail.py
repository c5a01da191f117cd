"""Follows one hand from frame to frame by its own landmarks, forwards or backwards in time."""

import math
from collections.abc import Sequence
from functools import partial

from sentinel.geometry import Floats
from sentinel.hands.landmarks import CLOSED_SHRINKAGE, LandmarkReader
from sentinel.hands.pose import HandPose
from sentinel.video.frame import Frame

_MIN_PRESENCE, SURE_PRESENCE = 0.35, 0.7
_CHANGE = 0.22
"""A fingertip that moves this many hand lengths against the palm has changed the hand's shape."""
_STILL_STRIDE_S = 0.25
_STRIDE_LENGTHS = 0.5
_ALERT_S = 1.2
_SHOWN_S = 2.5
_MAX_GAP_S = 1.5
_PATIENCE_S, _SHOWN_PATIENCE_S = 0.1, 0.6


class Trail:
    """Reads a still hand a few times a second, and every frame around a change of its shape."""

    def __init__(self, reader: LandmarkReader, start: HandPose, velocity: Floats) -> None:
        self._reader = reader
        self.last = self._settled = start
        self.velocity = velocity
        """Pixels per second."""
        self.length_px = start.length_px
        self._palm, self._angle = start.centre, start.angle
        self.tried_s = start.time_s
        self._changed_s = math.inf
        self._shown_s = start.time_s if start.is_shown else math.inf
        self._readings = 1
        self.failures = 0
        """Frames in a row that could not be read."""

    @property
    def lost_for_s(self) -> float:
        return abs(self.tried_s - self.last.time_s)

    @property
    def is_promising(self) -> bool:
        """It was lately held open to the camera, as a signal starts, so it is worth more effort."""
        return abs(self.last.time_s - self._shown_s) < _SHOWN_S

    @property
    def has_ended(self) -> bool:
        return self.lost_for_s > (_SHOWN_PATIENCE_S if self.is_promising else _PATIENCE_S)

    def inherit(self, other: "Trail") -> None:
        """Takes on what another trail of the same hand has seen it do."""
        now_s = self.last.time_s
        self._changed_s = min(self._changed_s, other._changed_s, key=lambda at: abs(now_s - at))
        self._shown_s = min(self._shown_s, other._shown_s, key=lambda at: abs(now_s - at))

    def expected_at(self, time_s: float) -> Floats:
        elapsed_s = min(max(time_s - self.last.time_s, -_SHOWN_PATIENCE_S), _SHOWN_PATIENCE_S)
        # A slow drift is mostly the jitter of the landmarks, and would lead the crop astray.
        trust = self._speed**2 / (self._speed**2 + 1)
        return self._palm + trust * self.velocity * elapsed_s

    def follow(self, frames: Sequence[Frame]) -> list[HandPose]:
        """The poses in `frames`, which lead away from `tried_s`. Frames not yet due are left."""
        poses: list[HandPose] = []
        passed: list[Frame] = []
        for frame in frames:
            if not self.has_ended and abs(frame.time_s - self.last.time_s) > _MAX_GAP_S:
                self.tried_s = frame.time_s
            if self.has_ended:
                break
            passed.append(frame)
            if abs(frame.time_s - self.tried_s) >= self._stride_s():
                poses += self._leap(passed)
                passed = []
        return poses

    @property
    def _speed(self) -> float:
        """In hand lengths a second."""
        return math.hypot(*self.velocity) / self.length_px

    def _stride_s(self) -> float:
        if self._readings < 2 or self.lost_for_s or abs(self.tried_s - self._changed_s) < _ALERT_S:
            return 0.0
        return min(_STILL_STRIDE_S, _STRIDE_LENGTHS / max(self._speed, 1e-3))

    def _leap(self, frames: Sequence[Frame]) -> list[HandPose]:
        """Reads the last frame, and the others only if something happened in between."""
        if len(frames) > 1:
            pose = self._read(frames[-1])
            if pose and pose.shape_change(self._settled) < _CHANGE:
                return [self._accept(pose)]
        poses = []
        for frame in frames:
            self.tried_s = frame.time_s
            if pose := self._read(frame):
                poses.append(self._accept(pose))
            else:
                self.failures += 1
        return poses

    def _read(self, frame: Frame) -> HandPose | None:
        palm = self.expected_at(frame.time_s)
        read = partial(self._reader.read, frame, length_px=self.length_px, angle=self._angle)
        # A hand that could not be read may have closed or opened, so the crops take turns.
        closed = self.last.is_closed != bool(self.failures % 2)
        pose = read(palm, closed=closed)
        if self.is_promising and self._worth(pose, palm) < SURE_PRESENCE and not self.failures:
            pose = max(pose, read(palm, closed=not closed), key=partial(self._worth, palm=palm))
        if self._worth(pose, palm) < _MIN_PRESENCE:
            return None
        if self._strays(pose, palm):
            # The model misreads fingers near the edge of its crop.
            pose = read(pose.centre, angle=pose.angle, closed=pose.is_closed)
            return pose if self._worth(pose, pose.centre) >= _MIN_PRESENCE else None
        return pose

    def _strays(self, pose: HandPose, palm: Floats) -> bool:
        return math.dist(pose.centre, palm) > self.length_px / 4

    def _worth(self, pose: HandPose, palm: Floats) -> float:
        """The model's confidence, corrected for what is known of this hand."""
        if not 0.55 < pose.length_px / self.length_px < 1.6:
            return 0.0
        if self._strays(pose, palm):
            # A small fist and its forearm can pass for an open hand, further down the arm.
            return 0.65 * pose.presence
        # The model doubts small fists. One just where an open hand was needs less proof.
        return pose.presence ** (0.4 if self.is_promising and pose.is_closed else 1)

    def _accept(self, pose: HandPose) -> HandPose:
        # A doubtful reading moves the crop only a little, or the crop would wander off the hand.
        trust = min(pose.presence / SURE_PRESENCE, 1.0)
        elapsed_s, expected = pose.time_s - self.last.time_s, self.expected_at(pose.time_s)
        moved = (pose.centre - self._palm) / elapsed_s
        self.velocity = self.velocity + trust * _share(elapsed_s, 0.15) * (moved - self.velocity)
        self._palm = expected + trust * (pose.centre - expected)
        self._angle += trust * math.remainder(pose.angle - self._angle, math.tau)
        # The model sees a hand that fills whatever crop it gets, so a noisy size feeds on itself.
        length_px = pose.length_px / (CLOSED_SHRINKAGE if pose.is_closed else 1)
        self.length_px += trust * _share(elapsed_s, 0.3) * (length_px - self.length_px)
        if pose.shape_change(self._settled) >= _CHANGE:
            self._settled, self._changed_s = pose, pose.time_s
        if pose.is_shown:
            self._shown_s = pose.time_s
        self.last, self.tried_s = pose, pose.time_s
        self._readings, self.failures = self._readings + 1, 0
        return pose


def _share(elapsed_s: float, time_constant_s: float) -> float:
    return -math.expm1(-abs(elapsed_s) / time_constant_s)
