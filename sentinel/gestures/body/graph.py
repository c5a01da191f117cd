"""A skeleton as a graph, and a window of its poses as graph networks take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats
from sentinel.gestures.body.window import Kind

_LEAST_CONFIDENCE = 0.25
_BRIDGED_S = 0.3
_TRUNK_PER_SHOULDER_WIDTH = 1.2

Window = NDArray[np.float32]
"""(times, joints, coordinates and then 1 if seen), in trunk lengths from the shoulders' middle.

A joint that is not seen is all zero.
"""


@dataclass(frozen=True, slots=True)
class Skeleton:
    parents: tuple[int, ...]
    """Each joint's neighbour on the way to the root, which is its own."""
    parts: tuple[tuple[int, ...], ...]
    """Head and trunk, left arm, right arm, left leg, right leg. Limbs run outwards."""
    extremities: tuple[int, ...]
    """The end of each part."""
    dimensions: int = 2

    @property
    def shoulders(self) -> list[int]:
        return [self.parts[1][0], self.parts[2][0]]

    @property
    def hips(self) -> list[int]:
        return [self.parts[3][0], self.parts[4][0]]

    @property
    def opposites(self) -> list[int]:
        """Each limb joint's twin on the other side. The rest are their own."""
        _, left_arm, right_arm, left_leg, right_leg = self.parts
        left, right = left_arm + left_leg, right_arm + right_leg
        twins = dict(zip(left + right, right + left, strict=True))
        return [twins.get(joint, joint) for joint in range(len(self.parents))]


COCO = Skeleton(
    parents=(5, 0, 0, 1, 2, 5, 5, 5, 6, 7, 8, 5, 6, 11, 12, 13, 14),
    parts=((0, 1, 2, 3, 4), (5, 7, 9), (6, 8, 10), (11, 13, 15), (12, 14, 16)),
    extremities=(0, 9, 10, 15, 16),
)


def encode_graph(poses: Sequence[BodyPose], times_s: Floats, skeleton: Skeleton = COCO) -> Window:
    shape = len(poses), len(skeleton.parents), skeleton.dimensions + 1
    keypoints = np.reshape([pose.keypoints for pose in poses], shape)
    return skeleton_window(skeleton, keypoints, np.array([pose.time_s for pose in poses]), times_s)


def skeleton_window(
    skeleton: Skeleton, keypoints: Floats, seen_at_s: Floats, times_s: Floats
) -> Window:
    """From `keypoints` of shape (poses, joints, coordinates and then confidence)."""
    window = np.zeros((len(times_s), *keypoints.shape[1:]), np.float32)
    near = (times_s[0] - _BRIDGED_S <= seen_at_s) & (seen_at_s <= times_s[-1] + _BRIDGED_S)
    usable = near & (keypoints[:, skeleton.shoulders, -1] >= _LEAST_CONFIDENCE).all(axis=1)
    if not usable.any():
        return window
    keypoints, seen_at_s = _unswapped(skeleton, keypoints[usable]), seen_at_s[usable]
    points, seen = keypoints[..., :-1], keypoints[..., -1] >= _LEAST_CONFIDENCE
    origin = np.median(points[:, skeleton.shoulders].mean(axis=1), axis=0)
    points = (points - origin) / _trunk_length(skeleton, points, seen)
    close = np.abs(times_s[:, None] - seen_at_s) <= _BRIDGED_S
    for joint in np.flatnonzero(seen.any(axis=0)):
        when = seen[:, joint]
        for axis, values in enumerate(points[when, joint].T):
            window[:, joint, axis] = np.interp(times_s, seen_at_s[when], values)
    window[..., -1] = 1
    window[~(close @ seen)] = 0
    return window


def _unswapped(skeleton: Skeleton, keypoints: Floats) -> Floats:
    """Detectors exchange a person's left and right now and then. The majority is believed."""
    left, right = keypoints[:, skeleton.shoulders, 0].T
    swapped = (left - right) * np.median(left - right) < 0
    return np.where(swapped[:, None, None], keypoints[:, skeleton.opposites], keypoints)


def _trunk_length(skeleton: Skeleton, points: Floats, seen: NDArray[np.bool_]) -> float:
    """Seen from above, or with the hips out of sight, the shoulders' width says more."""
    shoulders, hips = points[:, skeleton.shoulders], points[:, skeleton.hips]
    widths = np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=1)
    lengths = np.linalg.norm((shoulders - hips).mean(axis=1), axis=1)
    lengths = lengths[seen[:, skeleton.hips].all(axis=1)]
    length = np.median(lengths) if len(lengths) else 0
    return float(max(length, _TRUNK_PER_SHOULDER_WIDTH * np.median(widths), 1e-6))


GRAPH = Kind(encode_graph, Needs(), samples=24)
