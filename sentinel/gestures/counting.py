"""Tells the Signal for Help from a number shown on two hands, which one hand alone cannot.

A four is a tucked thumb, so whoever shows nine and then closes both hands has made the signal with
one of them.
"""

from collections.abc import Sequence
from statistics import median

from sentinel.hands.pose import HandPose

_SIDE_BY_SIDE_LENGTHS = 2.0
"""Hands held up in surrender are further apart than this."""
_TOGETHER_S = 0.4
_HELD_S = 0.3
_SPREAD_LENGTHS = 0.1


def is_counting(hand: Sequence[HandPose], other: Sequence[HandPose], time_s: float) -> bool:
    """Two hands side by side have just closed together, and only one had its thumb spread.

    A signal made with both hands, or beside a hand that stays open, is not counting.
    """
    first, second = _before_closing(hand, time_s), _before_closing(other, time_s)
    return (
        bool(first and second)
        and abs(first[-1].time_s - second[-1].time_s) < _TOGETHER_S
        and first[-1].distance(second[-1]) < _SIDE_BY_SIDE_LENGTHS
        and _is_thumb_spread(first) != _is_thumb_spread(second)
    )


def _before_closing(poses: Sequence[HandPose], time_s: float) -> list[HandPose]:
    """The hand's last moments with its fingers up, if it has been seen to lower them since."""
    recent = [pose for pose in poses if pose.time_s < time_s + _TOGETHER_S]
    shown = [pose for pose in recent if pose.is_shown]
    if not shown or shown[-1] is recent[-1]:
        return []
    return [pose for pose in shown if shown[-1].time_s - pose.time_s <= _HELD_S]


def _is_thumb_spread(poses: Sequence[HandPose]) -> bool:
    return median(pose.thumb_spread for pose in poses) > _SPREAD_LENGTHS
