"""The number that one or both hands show, held upright beside the shoulders."""

import math
from collections.abc import Callable
from dataclasses import replace

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, WRISTS, Trunk
from sentinel.detection.people import Joint
from sentinel.geometry import angle_of
from sentinel.hands.fingers import count_fingers
from sentinel.hands.pose import HandPose

_UPRIGHT = 0.7
"""In radians, for the hand and for the forearm."""
_LEANING, _BENT_REACH = 1.1, 0.7
"""A forearm may lean this far if the wrist is nearer the shoulder than any pointing one."""
_HIGHEST, _CLEAR_OF_FACE = 0.6, 0.36
"""In arm lengths: above the shoulder, and aside of the neck. Hands at the ears are no number."""


def number_shown(pose: BodyPose, trunk: Trunk) -> int | None:
    """None unless every raised hand can be read, since half of a number is a wrong one."""
    hands = [_held_up(pose, trunk, side) for side in raised_sides(pose.keypoints, trunk.arm_px)]
    counts = [count_fingers(hand) if hand else None for hand in hands]
    return None if None in counts else sum(filter(None, counts)) or None


def recounted(pose: BodyPose, trunk: Trunk, reread: Callable[[HandPose], HandPose]) -> int | None:
    """The number after a second look at each hand that is held up for one and left a doubt."""
    left, right = (
        reread(it) if (it := _held_up(pose, trunk, side)) and count_fingers(it) is None else it
        for side in (0, 1)
    )
    return number_shown(replace(pose, hands=(left, right)), trunk)


def _held_up(pose: BodyPose, trunk: Trunk, side: int) -> HandPose | None:
    hand = pose.hands[side]
    shoulder, elbow, wrist = (pose.keypoints[it[side], :2] for it in (SHOULDERS, ELBOWS, WRISTS))
    most_lean = _LEANING if math.dist(wrist, shoulder) < _BENT_REACH * trunk.arm_px else _UPRIGHT
    if hand is None or abs(hand.angle) > _UPRIGHT or abs(angle_of(wrist - elbow)) > most_lean:
        return None
    is_high = shoulder[1] - wrist[1] > _HIGHEST * trunk.arm_px
    is_at_face = abs(hand.centre[0] - pose.keypoints[Joint.NOSE, 0]) < _CLEAR_OF_FACE * trunk.arm_px
    return None if is_high or is_at_face else hand
