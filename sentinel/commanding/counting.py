"""The number that one or both hands show, held upright beside the shoulders."""

import math

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, WRISTS, Trunk
from sentinel.detection.people import Joint
from sentinel.hands.fingers import count_fingers

_UPRIGHT = 0.7
"""In radians, for the hand and for the forearm."""
_HIGHEST, _CLEAR_OF_FACE = 0.6, 0.36
"""In arm lengths: above the shoulder, and aside of the neck. Hands at the ears are no number."""


def number_shown(pose: BodyPose, trunk: Trunk) -> int | None:
    """None unless every raised hand can be read, since half of a number is a wrong one."""
    counts = [_fingers(pose, trunk, side) for side in raised_sides(pose.keypoints, trunk.arm_px)]
    return None if None in counts else sum(filter(None, counts)) or None


def _fingers(pose: BodyPose, trunk: Trunk, side: int) -> int | None:
    hand = pose.hands[side]
    shoulder, elbow, wrist = (pose.keypoints[it[side], :2] for it in (SHOULDERS, ELBOWS, WRISTS))
    across, down = wrist - elbow
    if hand is None or max(abs(hand.angle), abs(math.atan2(across, -down))) > _UPRIGHT:
        return None
    is_high = shoulder[1] - wrist[1] > _HIGHEST * trunk.arm_px
    is_at_face = abs(hand.centre[0] - pose.keypoints[Joint.NOSE, 0]) < _CLEAR_OF_FACE * trunk.arm_px
    return None if is_high or is_at_face else count_fingers(hand)
