"""A hand's 21 landmarks, and the measures taken from them.

The functions take points of shape (..., 21, 2), in MediaPipe's order: the wrist, then four joints
for each finger from base to tip, thumb first.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sentinel.geometry import Box, Floats, Image

WRIST = 0
KNUCKLES = [5, 9, 13, 17]
FINGERTIPS = [4, 8, 12, 16, 20]

# The lengths of the palm's edges and spine on an average hand, as fractions of the hand's length.
_EDGE_STARTS, _EDGE_ENDS = [0, 0, 0, 5], [5, 9, 17, 17]
_EDGE_LENGTHS = np.array([0.54, 0.53, 0.465, 0.34])


def palm_centre(points: Floats) -> Floats:
    return np.asarray(0.3 * points[..., WRIST, :] + 0.7 * points[..., KNUCKLES, :].mean(axis=-2))


def hand_length(points: Floats) -> Floats:
    """Wrist to middle fingertip if the hand were open, judged from the palm alone.

    Perspective only ever shortens an edge, so the two that look longest are believed.
    """
    edges = points[..., _EDGE_ENDS, :] - points[..., _EDGE_STARTS, :]
    estimates = np.sort(np.hypot(edges[..., 0], edges[..., 1]) / _EDGE_LENGTHS, axis=-1)
    return np.asarray(np.maximum(estimates[..., -2:].mean(axis=-1), 1e-6))


def tilt(points: Floats) -> Floats:
    """Radians clockwise from fingers-up."""
    spine = points[..., KNUCKLES[:3], :].mean(axis=-2) - points[..., WRIST, :]
    return np.asarray(np.arctan2(spine[..., 0], -spine[..., 1]))


def upright(points: Floats, length: Floats | float) -> Floats:
    """The points about the palm's centre, turned fingers-up, in units of `length`."""
    angle = tilt(points)[..., None]
    moved = (points - palm_centre(points)[..., None, :]) / np.asarray(length)[..., None, None]
    x, y, cos, sin = moved[..., 0], moved[..., 1], np.cos(angle), np.sin(angle)
    return np.stack([x * cos + y * sin, y * cos - x * sin], axis=-1)


@dataclass(frozen=True, eq=False)
class HandPose:
    time_s: float
    points: Floats
    presence: float
    """The landmark model's confidence that it saw a hand."""
    crop: Image | None = None
    """The hand and its surroundings, unturned. Only kept for recognisers that read pixels."""

    @cached_property
    def centre(self) -> Floats:
        return palm_centre(self.points)

    @cached_property
    def length_px(self) -> float:
        return float(hand_length(self.points))

    @cached_property
    def angle(self) -> float:
        return float(tilt(self.points))

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points).padded(0.1 * self.length_px)

    @cached_property
    def is_closed(self) -> bool:
        """No finger but the thumb reaches far past the knuckles."""
        return bool(self._reaches.max() < 0.4)

    @cached_property
    def is_shown(self) -> bool:
        """Its fingers are stretched out, and it is neither edge-on nor hanging."""
        breadth = abs(self._upright[KNUCKLES[-1], 0] - self._upright[KNUCKLES[0], 0])
        return bool(np.median(self._reaches) > 0.45 and breadth > 0.17 and abs(self.angle) < 1.7)

    @cached_property
    def _upright(self) -> Floats:
        return upright(self.points, self.length_px)

    @cached_property
    def _fingertips(self) -> Floats:
        return self._upright[FINGERTIPS]

    @cached_property
    def _reaches(self) -> Floats:
        return -self._fingertips[1:, 1]

    def shape_change(self, other: HandPose) -> float:
        """How far the fingertip that moved most has moved against the palm, in hand lengths."""
        return float(np.hypot(*(self._fingertips - other._fingertips).T).max())

    def fold_change(self, other: HandPose) -> float:
        """How far the fingers have closed or opened together, in hand lengths."""
        return abs(float(self._reaches.mean() - other._reaches.mean()))

    def distance(self, other: HandPose) -> float:
        """Between the palms, in hand lengths."""
        return float(np.hypot(*(self.centre - other.centre))) / max(self.length_px, other.length_px)
