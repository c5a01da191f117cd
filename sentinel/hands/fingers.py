"""Counts the stretched digits of a hand."""

import numpy as np

from sentinel.hands.pose import HandPose, upright


def count_fingers(pose: HandPose) -> int | None:
    """From 0 to 5, whichever digits they are. None if any is neither stretched nor folded."""
    points = upright(pose.points, pose.length_px)
    from_wrist = np.hypot(*(points - points[0]).T)
    reaches = from_wrist[8::4] / from_wrist[5::4]
    across = points[5] - points[17]
    thumb = (points[4] - points[5]) @ across / np.hypot(*across)
    if ((reaches > 1.15) & (reaches < 1.45)).any() or 0.08 < thumb < 0.17:
        return None
    return int((reaches >= 1.45).sum() + (thumb >= 0.17))
