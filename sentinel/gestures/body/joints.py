"""A body's keypoints over time, whatever its place and size."""

from collections.abc import Sequence

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.detection.people import Joint
from sentinel.geometry import Floats
from sentinel.gestures.body.window import MAX_GAP_S

SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
_MIN_CONFIDENCE = 0.25
_TRUNK_IN_SHOULDER_WIDTHS = 1.4


def joints_at(poses: Sequence[BodyPose], times_s: Floats) -> tuple[Floats, Floats]:
    """Points (times, 17, 2) and whether each was seen (times, 17). Unseen ones are zero.

    They are in trunk lengths, from where the middle of the shoulders usually is in these times.
    A joint that the detector loses for a moment is interpolated.
    """
    points, seen = np.zeros((len(times_s), len(Joint), 2)), np.zeros((len(times_s), len(Joint)))
    poses = [it for it in poses if times_s[0] - MAX_GAP_S <= it.time_s <= times_s[-1] + MAX_GAP_S]
    if not poses:
        return points, seen
    read_s, keypoints = np.array([p.time_s for p in poses]), np.array([p.keypoints for p in poses])
    is_sure = keypoints[..., 2] >= _MIN_CONFIDENCE
    has_trunk = is_sure[:, SHOULDERS].all(axis=1)
    if not has_trunk.any():
        return points, seen
    trunks = keypoints[has_trunk]
    origin = np.median(trunks[:, SHOULDERS, :2].mean(axis=1), axis=0)
    places = (keypoints[..., :2] - origin) / _trunk_px(trunks)
    is_near = np.abs(read_s - times_s[:, None]) <= MAX_GAP_S
    seen = (is_near @ is_sure).astype(float)
    for joint in np.flatnonzero(is_sure.any(axis=0)):
        rows = is_sure[:, joint]
        for axis in range(2):
            points[:, joint, axis] = np.interp(times_s, read_s[rows], places[rows, joint, axis])
    return points * seen[..., None], seen


def about_shoulders(points: Floats, seen: Floats) -> Floats:
    """Takes out the body's own travel, and leaves how it is held."""
    both = seen[:, SHOULDERS].prod(axis=1)[:, None, None]
    return (points - points[:, SHOULDERS].mean(axis=1, keepdims=True)) * seen[..., None] * both


def _trunk_px(keypoints: Floats) -> float:
    """Hips may be out of the picture, and shoulders look narrow from the side."""
    shoulders, hips = keypoints[:, SHOULDERS, :2], keypoints[:, HIPS, :2]
    has_hips = (keypoints[:, HIPS, 2] >= _MIN_CONFIDENCE).all(axis=1)
    if has_hips.any():
        lengths = np.linalg.norm((shoulders - hips).mean(axis=1), axis=1)[has_hips]
    else:
        widths = np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=1)
        lengths = _TRUNK_IN_SHOULDER_WIDTHS * widths
    return max(float(np.median(lengths)), 1e-6)
