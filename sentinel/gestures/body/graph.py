"""A skeleton as a graph, and a window of its poses as the ST-GCN and motion history take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.detection.people import Joint
from sentinel.geometry import Floats
from sentinel.gestures.body.joints import OPPOSITES, keypoints_at
from sentinel.gestures.body.skeleton import HAND_MEASURES, hand_shapes
from sentinel.gestures.body.window import Kind

_SAMPLES = 24

Window = NDArray[np.float32]
"""(times, joints, values): the coordinates of `keypoints_at`, then 1, then any hand shape.

A joint that is not seen is all zero.
"""


@dataclass(frozen=True, slots=True)
class Skeleton:
    parents: tuple[int, ...]
    """Each joint's neighbour on the way to the root, which is its own."""
    opposites: tuple[int, ...]
    """For each joint, the same one on the other side."""
    parts: tuple[tuple[int, ...], ...]
    """The head and any spine, from the top. Then left arm, right arm, left leg and right leg,
    each from the trunk outwards."""
    dimensions: int = 2

    @property
    def shoulders(self) -> list[int]:
        return [arm[0] for arm in self.parts[1:3]]

    @property
    def hips(self) -> list[int]:
        return [leg[0] for leg in self.parts[3:]]

    @property
    def extremities(self) -> list[int]:
        """Head, hands and feet."""
        return [self.parts[0][0], *(limb[-1] for limb in self.parts[1:])]


COCO = Skeleton(
    parents=(5, 0, 0, 1, 2, 5, 5, 5, 6, 7, 8, 5, 6, 11, 12, 13, 14),
    opposites=tuple(OPPOSITES),
    parts=((0, 1, 2, 3, 4), (5, 7, 9), (6, 8, 10), (11, 13, 15), (12, 14, 16)),
)


def encode_graph(poses: Sequence[BodyPose], times_s: Floats, skeleton: Skeleton = COCO) -> Window:
    shape = len(poses), len(skeleton.parents), skeleton.dimensions + 1
    points, seen = keypoints_at(
        np.reshape([pose.keypoints for pose in poses], shape),
        np.array([pose.time_s for pose in poses]),
        times_s,
        skeleton.shoulders,
        skeleton.hips,
        list(skeleton.opposites),
    )
    return np.concatenate([points, seen[..., None]], axis=-1, dtype=np.float32)


def encode_graph_with_hands(poses: Sequence[BodyPose], times_s: Floats) -> Window:
    """Each wrist also carries its hand's mean shape."""
    window = encode_graph(poses, times_s)
    shapes = np.zeros((len(Joint), HAND_MEASURES))
    shapes[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST]] = hand_shapes(poses, times_s)
    return np.concatenate([window, shapes * window[..., -1:]], axis=-1, dtype=np.float32)


GRAPH = Kind(encode_graph, Needs(), _SAMPLES)
GRAPH_WITH_HANDS = Kind(encode_graph_with_hands, Needs(hands=True), _SAMPLES)
