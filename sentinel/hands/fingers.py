"""Counts the stretched digits of a hand. A wrong count is far worse than none."""

import numpy as np

from sentinel.geometry import Floats
from sentinel.hands.pose import FINGERTIPS, KNUCKLES, WRIST, HandPose

_THUMB_TIP, *_TIPS = FINGERTIPS
_MIDDLE_JOINTS = [knuckle + 1 for knuckle in KNUCKLES]
_INDEX, _LITTLE = KNUCKLES[0], KNUCKLES[-1]
_PRESENT = 0.7

# All lengths are in hand lengths.
_LEAST_BREADTH = 0.15
_STRETCHED, _FOLDED = np.array([0.16, 0.17, 0.16, 0.12]), 0.02
"""How much further from the wrist a fingertip is than the finger's middle joint."""
_OUT, _ACROSS = 0.17, 0.03
"""How far the thumb's tip is past the index knuckle, away from the little finger's."""
_CLEAR, _TOUCHING = 0.21, 0.13
"""From the thumb's tip to the nearest joint of a finger."""


def count_fingers(pose: HandPose) -> int | None:
    """From 0 to 5, whichever digits they are. None if any is neither stretched nor folded."""
    points = pose.points / pose.length_px
    if pose.presence < _PRESENT or np.hypot(*(points[_INDEX] - points[_LITTLE])) < _LEAST_BREADTH:
        return None
    from_wrist = np.hypot(*(points - points[WRIST]).T)
    reaches = from_wrist[_TIPS] - from_wrist[_MIDDLE_JOINTS]
    stretched = reaches > _STRETCHED
    thumb = _is_thumb_out(points, beside_stretched=bool(stretched[0]))
    if thumb is None or not (stretched | (reaches < _FOLDED)).all():
        return None
    return int(stretched.sum()) + thumb


def _is_thumb_out(points: Floats, *, beside_stretched: bool) -> bool | None:
    """A thumb that lies along a stretched index finger might or might not be meant."""
    knuckles = points[_INDEX] - points[_LITTLE]
    aside = (points[_THUMB_TIP] - points[_INDEX]) @ knuckles / np.hypot(*knuckles)
    clearance = np.hypot(*(points[_INDEX:] - points[_THUMB_TIP]).T).min()
    if aside > _OUT and clearance > _CLEAR:
        return True
    if (aside < _ACROSS and clearance < _CLEAR) or (clearance < _TOUCHING and not beside_stretched):
        return False
    return None
