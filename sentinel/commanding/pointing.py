"""Where one outstretched arm points, seen from the head.

A flat picture cannot tell an arm that slants towards the camera from one that slants away, so
the picture is read as a map: up is away from the camera, as on a road sign.
"""

import math
from typing import NamedTuple

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, SURE, WRISTS, Trunk
from sentinel.detection.people import Joint

AWAY, TOWARDS = 0, 180

_END_ON = 0.38
"""How near the shoulder a wrist and elbow look, in arm lengths, when they point at the camera."""


class _Span(NamedTuple):
    """Of the line from the head to the wrist, above level. A level arm is below the head."""

    low_deg: float
    high_deg: float
    least_reach: float
    """In arm lengths. A shoulder rises with its arm, which then looks shorter."""


_SPANS = {
    AWAY: _Span(40, 90, 0.66),
    45: _Span(8, 37, 0.76),
    90: _Span(-30, 3, 0.82),
    135: _Span(-62, -36, 0.82),
}
"""For each bearing to the right. Between them nothing is read."""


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
    across, down = wrist - np.mean(face[face[:, 2] >= SURE, :2], axis=0)
    above_deg = math.degrees(math.atan2(-down, abs(across)))
    for bearing, span in _SPANS.items():
        if span.low_deg <= above_deg <= span.high_deg and whole >= span.least_reach:
            return bearing if across > 0 else -bearing % 360
    return None
