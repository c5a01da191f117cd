"""Where one outstretched arm points, seen from the head.

A flat picture cannot tell an arm that slants towards the camera from one that slants away, so
the picture is read as a map: up is away from the camera, as on a road sign.
"""

import math

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, SURE, WRISTS, Trunk
from sentinel.detection.people import Joint

AWAY, TOWARDS = 0, 180

_STRETCHED, _END_ON = 0.8, 0.36
"""In arm lengths from the shoulder."""
# The line from the head to the wrist, in degrees above level, for each bearing to the right. A
# level arm is below the head, and a raised one beside it. Between the spans nothing is read.
_SPANS_DEG = {AWAY: (45, 110), 45: (11, 36), 90: (-27, 5), 135: (-62, -36)}


def bearing_deg(pose: BodyPose, trunk: Trunk) -> int | None:
    """Clockwise from the way that the camera looks, in steps of 45."""
    sides, face = raised_sides(pose.keypoints, trunk.arm_px), pose.keypoints[: Joint.LEFT_SHOULDER]
    if len(sides) != 1 or not (face[:, 2] >= SURE).any():
        return None
    shoulder, elbow, wrist = (
        pose.keypoints[it[sides[0]], :2] for it in (SHOULDERS, ELBOWS, WRISTS)
    )
    upper, whole = (math.dist(joint, shoulder) / trunk.arm_px for joint in (elbow, wrist))
    if max(upper, whole) < _END_ON:
        return TOWARDS
    if whole < _STRETCHED:
        return None
    across, down = wrist - np.mean(face[face[:, 2] >= SURE, :2], axis=0)
    above_deg = math.degrees(math.atan2(-down, abs(across)))
    for bearing, (low, high) in _SPANS_DEG.items():
        if low <= above_deg <= high:
            return bearing if across > 0 else -bearing % 360
    return None
