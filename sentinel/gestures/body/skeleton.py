"""What a linear SVM is shown of a skeleton: its samples in order, and sums that ignore order.

A repeated gesture can be at any phase when a window ends, and no weights on the samples alone
suit every phase. So the window also says where the arms spent it, and how they moved there.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, WRISTS
from sentinel.geometry import Floats
from sentinel.gestures.body.joints import about_shoulders, joints_at
from sentinel.gestures.body.window import Kind, once_per_pose, sampled
from sentinel.hands.pose import FINGERTIPS, KNUCKLES, WRIST

_ACROSS, _DOWN = np.linspace(-1.4, 1.4, 9), np.linspace(-1.2, 1.2, 8)
"""The grid of places that an arm can reach, in trunk lengths from between the shoulders."""
_CELL = 0.25
HAND_MEASURES = 10


def encode_skeleton(poses: Sequence[BodyPose], times_s: Floats) -> NDArray[np.float32]:
    points, seen = joints_at(poses, times_s)
    held = about_shoulders(points, seen)
    counts = np.maximum(seen.sum(axis=0), 1)[:, None]
    mean = held.sum(axis=0) / counts
    offsets = (held - mean) * seen[..., None]
    steps = np.diff(held, axis=0) * (seen[1:] * seen[:-1])[..., None]
    trunk = points[seen[:, SHOULDERS].all(axis=1)][:, SHOULDERS]
    parts = [
        0.1 * offsets,
        0.5 * mean,
        0.2 * seen.mean(axis=0),
        2 * np.sqrt(np.square(offsets).sum(axis=0) / counts),
        2 * np.abs(steps).sum(axis=0) / counts,
        np.tanh(2 * trunk.std(axis=0)) if len(trunk) else np.zeros(4),
        _places(held[:, ELBOWS + WRISTS], seen[:, ELBOWS + WRISTS]),
        _circling(offsets[:, WRISTS], steps[:, WRISTS]),
    ]
    return np.concatenate([part.ravel() for part in parts], dtype=np.float32)


def encode_with_hands(poses: Sequence[BodyPose], times_s: Floats) -> NDArray[np.float32]:
    parts = [encode_skeleton(poses, times_s), 0.4 * hand_shapes(poses, times_s).ravel()]
    return np.concatenate(parts, dtype=np.float32)


def hand_shapes(poses: Sequence[BodyPose], times_s: Floats) -> Floats:
    """Each hand's mean shape. It is zero for a hand that was never read, such as a distant one."""
    shapes = np.array([_hand_shapes(pose) for pose in sampled(poses, times_s) if pose])
    totals = shapes.sum(axis=0) if len(shapes) else np.zeros((2, HAND_MEASURES + 1))
    return np.asarray(totals[:, 1:] / np.maximum(totals[:, :1], 1))


def _places(points: Floats, seen: Floats) -> Floats:
    """For each joint, the root of the share of its time near each place on the grid."""
    columns = np.exp(-0.5 * np.square((points[..., :1] - _ACROSS) / _CELL))
    rows = np.exp(-0.5 * np.square((points[..., 1:] - _DOWN) / _CELL)) * seen[..., None]
    shares = np.einsum("tjr,tjc->jrc", rows, columns) / max(seen.max(axis=1).sum(), 1)
    return np.asarray(0.5 * np.sqrt(shares))


def _circling(offsets: Floats, steps: Floats) -> Floats:
    """Positive for a wrist that goes round clockwise."""
    turns = offsets[1:, :, 0] * steps[..., 1] - offsets[1:, :, 1] * steps[..., 0]
    sizes = np.linalg.norm(offsets[1:], axis=-1) * np.linalg.norm(steps, axis=-1)
    return np.asarray(0.5 * turns.sum(axis=0) / (sizes.sum(axis=0) + 0.05))


@once_per_pose
def _hand_shapes(pose: BodyPose) -> Floats:
    """For each hand: 1, each finger's stretch, where thumb and palm point, and its facing."""
    shapes = np.zeros((2, HAND_MEASURES + 1))
    for shape, hand in zip(shapes, pose.hands, strict=True):
        if hand:
            points = (hand.points - hand.centre) / hand.length_px
            stretch = np.linalg.norm(points[FINGERTIPS], axis=1)
            spine = points[KNUCKLES].mean(axis=0) - points[WRIST]
            across = points[KNUCKLES[-1]] - points[KNUCKLES[0]]
            facing = spine[0] * across[1] - spine[1] * across[0]
            shape[:] = 1, *(3 * stretch - 1.2), *(2 * points[FINGERTIPS[0]]), *spine, 3 * facing
    return shapes


SKELETON = Kind(encode_skeleton, Needs())
SKELETON_WITH_HANDS = Kind(encode_with_hands, Needs(hands=True))
