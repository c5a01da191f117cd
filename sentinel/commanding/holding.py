"""Which arm holds a hand beside the shoulder, while the other acts."""

from collections.abc import Sequence

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, WRISTS, reaches
from sentinel.geometry import Floats

# Outwards and upwards of the shoulder, in arm lengths.
_BESIDE = np.array([0.5, -0.05])
_FURTHEST, _WANDER = 0.65, 0.15


def holding_side(poses: Sequence[BodyPose], arm_px: float) -> int | None:
    """0 for the picture's left and 1 for its right. None unless that hand keeps still there."""
    keypoints = np.array([pose.keypoints for pose in poses])
    wrists = reaches(keypoints, arm_px)
    if np.isnan(wrists).all(axis=0).any():
        return None
    usual = np.nanmedian(wrists, axis=0)
    away = np.linalg.norm(usual - _BESIDE, axis=1)
    wander = np.nanmedian(np.linalg.norm(wrists - usual, axis=2), axis=0)
    # A level hand is nearly as far out as a straight arm's, but its elbow hangs.
    elbows_px = np.median([_joints(pose, ELBOWS)[:, 1] for pose in poses], axis=0)
    shoulders_px = np.median([_joints(pose, SHOULDERS)[:, 1] for pose in poses], axis=0)
    side = int(np.argmin(away + wander + (shoulders_px - elbows_px) / arm_px))
    return side if away[side] <= _FURTHEST and wander[side] <= _WANDER else None


def forearm(pose: BodyPose, side: int) -> tuple[Floats, Floats]:
    """The wrist and the elbow."""
    return _joints(pose, WRISTS)[side], _joints(pose, ELBOWS)[side]


def _joints(pose: BodyPose, pair: Sequence[int]) -> Floats:
    """The picture's left one first, since detectors swap sides."""
    points = pose.keypoints[pair, :2]
    return np.asarray(points[np.argsort(points[:, 0])])
