"""A body's keypoints over time, whatever its place and size."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.trunk import SHOULDERS
from sentinel.detection.people import Joint
from sentinel.geometry import Floats
from sentinel.gestures.body.window import MAX_GAP_S

HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
OPPOSITES = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]
"""For each joint, the same one on the other side."""
_MIN_CONFIDENCE = 0.25
_TRUNK_IN_SHOULDER_WIDTHS = 1.4


def joints_at(poses: Sequence[BodyPose], times_s: Floats) -> tuple[Floats, Floats]:
    """Points (times, 17, 2) and whether each was seen (times, 17). Unseen ones are zero.

    They are in trunk lengths, from where the middle of the shoulders usually is in these times.
    A joint that the detector loses for a moment is interpolated.
    """
    keypoints = np.array([pose.keypoints for pose in poses]).reshape(-1, len(Joint), 3)
    return keypoints_at(keypoints, np.array([pose.time_s for pose in poses]), times_s)


def keypoints_at(
    keypoints: Floats,
    read_s: Floats,
    times_s: Floats,
    shoulders: Sequence[int] = SHOULDERS,
    hips: Sequence[int] = HIPS,
    opposites: Sequence[int] = OPPOSITES,
) -> tuple[Floats, Floats]:
    """`joints_at` for any skeleton: `keypoints` is (readings, joints, coordinates + confidence)."""
    points = np.zeros((len(times_s), keypoints.shape[1], keypoints.shape[2] - 1))
    is_near = np.abs(read_s - times_s[:, None]) <= MAX_GAP_S
    used = is_near.any(axis=0)
    keypoints, read_s, is_near = keypoints[used], read_s[used], is_near[:, used]
    has_trunk = keypoints[:, shoulders, -1].min(axis=1) >= _MIN_CONFIDENCE
    if not has_trunk.any():
        return points, np.zeros(points.shape[:2])
    keypoints = _unswapped(keypoints, has_trunk, shoulders, opposites)
    trunks = keypoints[has_trunk]
    origin = np.median(trunks[:, shoulders, :-1].mean(axis=1), axis=0)
    places = (keypoints[..., :-1] - origin) / _trunk_px(trunks[:, shoulders], trunks[:, hips])
    is_sure = keypoints[..., -1] >= _MIN_CONFIDENCE
    for joint in np.flatnonzero(is_sure.any(axis=0)):
        rows = is_sure[:, joint]
        for axis in range(points.shape[2]):
            points[:, joint, axis] = np.interp(times_s, read_s[rows], places[rows, joint, axis])
    seen = (is_near @ is_sure).astype(float)
    return points * seen[..., None], seen


def about_shoulders(points: Floats, seen: Floats) -> Floats:
    """Takes out the body's own travel, and leaves how it is held."""
    both = seen[:, SHOULDERS].prod(axis=1)[:, None, None]
    necks = points[:, SHOULDERS].mean(axis=1, keepdims=True)
    return np.asarray((points - necks) * seen[..., None] * both)


def _unswapped(
    keypoints: Floats,
    has_trunk: NDArray[np.bool],
    shoulders: Sequence[int],
    opposites: Sequence[int],
) -> Floats:
    """Detectors exchange left and right now and then. The way that most readings face is right."""
    across = (keypoints[:, shoulders[0], 0] - keypoints[:, shoulders[1], 0]) * has_trunk
    is_swapped = across * np.median(across[has_trunk]) < 0
    return np.where(is_swapped[:, None, None], keypoints[:, opposites], keypoints)


def _trunk_px(shoulders: Floats, hips: Floats) -> float:
    """Hips may be out of the picture, and shoulders look narrow from the side."""
    has_hips = (hips[..., -1] >= _MIN_CONFIDENCE).all(axis=1)
    if has_hips.any():
        lengths = np.linalg.norm((shoulders - hips)[has_hips, :, :-1].mean(axis=1), axis=1)
    else:
        widths = np.linalg.norm((shoulders[:, 0] - shoulders[:, 1])[:, :-1], axis=1)
        lengths = _TRUNK_IN_SHOULDER_WIDTHS * widths
    return max(float(np.median(lengths)), 1e-6)
