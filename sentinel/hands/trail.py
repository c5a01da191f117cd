"""Follows one hand from frame to frame by its own landmarks, forwards or backwards in time."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sentinel.geometry import Floats
from sentinel.hands.glimpse import Glimpse
from sentinel.hands.landmarks import CLOSED_SHRINKAGE, LandmarkReader
from sentinel.hands.pose import HandPose
from sentinel.video.frame import Frame

_MIN_PRESENCE, SURE_PRESENCE = 0.35, 0.7
_CHANGE = 0.22
"""Fingers that move this many hand lengths against the palm have changed the hand's shape."""
_STRIDE_LENGTHS = 0.5
_STILL_STRIDE_S, _IDLE_STRIDE_S, _UNLIKE_STRIDE_S = 0.25, 0.5, 0.12
_ALERT_S = 1.2
UPRIGHT = math.radians(45)
_EAGER_FAILURES, _LOST_STRIDE_S = 2, 0.18
_SHOWN_S = 2.5
_MAX_GAP_S = 1.5
_PATIENCE_S, _SHOWN_PATIENCE_S = 0.1, 0.6


class Trail:
    """Reads a hand a few times a second, and on every frame around a change of its shape."""

    def __init__(
        self,
        reader: LandmarkReader,
        frame: Frame,
        start: HandPose,
        velocity: Floats,
        *,
        folds_only: bool = False,
    ) -> None:
        self.folds_only = folds_only
        """Spares the readings that could only show some other gesture than a fold."""
        self._reader = reader
        self.last = self._settled = start
        self.velocity = velocity
        """Pixels per second."""
        self.length_px = start.length_px
        self._palm, self._angle = start.centre, start.angle
        self._glimpse = Glimpse(frame, start.centre, start.length_px)
        self.latest = start
        """`last`, moved to where the hand has been glimpsed since."""
        self.tried_s = start.time_s
        self._changed_s = math.inf
        self._shown_s = start.time_s if self._is_offered(start) else math.inf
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

    def inherit(self, other: Trail) -> None:
        """Takes on what another trail of the same hand has seen it do."""
        now_s = self.last.time_s
        self._changed_s = min(self._changed_s, other._changed_s, key=lambda at: abs(now_s - at))
        self._shown_s = min(self._shown_s, other._shown_s, key=lambda at: abs(now_s - at))

    def expected_at(self, time_s: float) -> Floats:
        if (glimpsed := self._glimpse.places.get(time_s)) is not None:
            return glimpsed
        return self._palm + self._drift(time_s - self.last.time_s)

    def _drift(self, elapsed_s: float) -> Floats:
        elapsed_s = min(max(elapsed_s, -_SHOWN_PATIENCE_S), _SHOWN_PATIENCE_S)
        # A slow drift is mostly the jitter of the landmarks, and would lead the crop astray.
        trust = self._speed**2 / (self._speed**2 + 1)
        return trust * self.velocity * elapsed_s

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
            is_glimpsed = self._glimpses(frame)
            if abs(frame.time_s - self.tried_s) >= self._stride_s(is_glimpsed=is_glimpsed):
                poses += self._leap(passed)
                passed = []
        return poses

    @property
    def _speed(self) -> float:
        """In hand lengths a second."""
        return math.hypot(*self.velocity) / self.length_px

    def _glimpses(self, frame: Frame) -> bool:
        is_new = frame.time_s not in self._glimpse.places
        is_found = self._glimpse.finds(frame, self._drift)
        if is_new and is_found:
            self.latest = replace(self.last, points=self.last.points + self._glimpse.shift)
        return is_found

    def _stride_s(self, *, is_glimpsed: bool) -> float:
        if self.failures >= _EAGER_FAILURES:
            return _LOST_STRIDE_S
        if self._readings < 2 or self.lost_for_s or abs(self.tried_s - self._changed_s) < _ALERT_S:
            return 0.0
        if is_glimpsed and self.folds_only:
            return _IDLE_STRIDE_S if self._is_idle else _STILL_STRIDE_S
        longest_s = _STILL_STRIDE_S if is_glimpsed else _UNLIKE_STRIDE_S
        return min(longest_s, _STRIDE_LENGTHS / max(self._speed, 1e-3))

    @property
    def _is_idle(self) -> bool:
        """It lies on its side, as a hand does that carries something, and as few do that signal."""
        return self.folds_only and not self.is_promising and abs(self._angle) > UPRIGHT

    def _has_changed(self, pose: HandPose) -> bool:
        """The thumb's tuck is the first warning of a fold, but only on a hand held open."""
        if self.folds_only and not self.is_promising:
            return pose.fold_change(self._settled) >= _CHANGE
        return pose.shape_change(self._settled) >= _CHANGE

    def _leap(self, frames: Sequence[Frame]) -> list[HandPose]:
        """Reads the last frame, and the others only if something happened in between."""
        if len(frames) > 1:
            pose = self._read(frames[-1])
            if pose and not self._has_changed(pose):
                return [self._accept(frames[-1], pose)]
            if not pose and (self.failures or self._is_idle):
                self.tried_s, self.failures = frames[-1].time_s, self.failures + 1
                return []
        poses = []
        for frame in frames:
            self.tried_s = frame.time_s
            self._glimpses(frame)
            if pose := self._read(frame):
                poses.append(self._accept(frame, pose))
            else:
                self.failures += 1
        return poses

    def _read(self, frame: Frame) -> HandPose | None:
        palm = self.expected_at(frame.time_s)
        if pose := self._read_at(frame, palm):
            return pose
        # The glimpse may have been of something else.
        self._glimpse.places[frame.time_s] = None
        predicted = self.expected_at(frame.time_s)
        is_elsewhere = math.dist(palm, predicted) > self.length_px / 4
        return self._read_at(frame, predicted) if is_elsewhere and self.is_promising else None

    def _read_at(self, frame: Frame, palm: Floats) -> HandPose | None:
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

    def _is_offered(self, pose: HandPose) -> bool:
        return pose.is_shown and (abs(pose.angle) < UPRIGHT or not self.folds_only)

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

    def _accept(self, frame: Frame, pose: HandPose) -> HandPose:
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
        if self._has_changed(pose):
            self._settled, self._changed_s = pose, pose.time_s
        if self._is_offered(pose):
            self._shown_s = pose.time_s
        self.last, self.tried_s = pose, pose.time_s
        self._glimpse, self.latest = Glimpse(frame, self._palm, self.length_px), pose
        self._readings, self.failures = self._readings + 1, 0
        return pose


def _share(elapsed_s: float, time_constant_s: float) -> float:
    return -math.expm1(-abs(elapsed_s) / time_constant_s)
