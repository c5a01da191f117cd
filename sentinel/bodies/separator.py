"""The gesture separator: whether a body is neutral, holding a pose, or moving its arms."""

import math
from collections import deque

import numpy as np

from sentinel.bodies.pose import Activity, Needs
from sentinel.bodies.trunk import SHOULDERS, SURE, WRISTS, reaches
from sentinel.geometry import Floats

# In arm lengths from the shoulder. A hanging wrist is 0.1 outwards and 0.95 down.
_NEUTRAL_OUTWARDS, _NEUTRAL_DOWN = 0.5, 0.62
_WIDE_OUTWARDS, _WIDE_UP = 0.48, 0.25
_STILL_LENGTHS = 0.16
_STILL_S, _STILL_SHARE = 0.7, 0.7
_SMOOTHING_S = 0.07


def is_out(reach: Floats) -> Floats:
    """For each wrist, whether it has left the neutral space: the box that holds hanging arms."""
    outwards, up = reach.T
    return np.asarray((outwards > _NEUTRAL_OUTWARDS) | (up > -_NEUTRAL_DOWN))


def raised_sides(keypoints: Floats, arm_px: float) -> list[int]:
    """Of the person's own left (0) and right (1), those whose wrist is seen to be out of it."""
    offsets = (keypoints[WRISTS, :2] - keypoints[SHOULDERS, :2]) / arm_px
    is_raised = is_out(np.column_stack([abs(offsets[:, 0]), -offsets[:, 1]]))
    return [side for side in (0, 1) if is_raised[side] and keypoints[WRISTS[side], 2] >= SURE]


def wakes(needs: Needs, reach: Floats) -> bool:
    """Whether a body with its wrists there is worth following."""
    if Activity.NEUTRAL in needs.activities:
        return True
    outwards, up = reach.T
    counted = (outwards > _WIDE_OUTWARDS) | (up > _WIDE_UP) if needs.wide else is_out(reach)
    return int(counted.sum()) >= needs.arms


class Separator:
    """One body's. Give it every pose, in order."""

    def __init__(self) -> None:
        self._trail: deque[tuple[float, Floats]] = deque()

    def classify(self, time_s: float, keypoints: Floats, arm_px: float) -> Activity:
        reach = reaches(keypoints, arm_px)
        smoothed = self._smoothed(time_s, reach)
        self._trail.append((time_s, smoothed))
        while len(self._trail) > 1 and self._trail[1][0] <= time_s - _STILL_S:
            self._trail.popleft()
        if not is_out(np.where(np.isnan(reach), smoothed, reach)).any():
            return Activity.NEUTRAL
        if self._trail[0][0] > time_s - _STILL_S:
            return Activity.DYNAMIC
        moved = np.linalg.norm([places - smoothed for _, places in self._trail], axis=2)
        is_still = ~(moved > _STILL_LENGTHS).any(axis=1)
        return Activity.STATIC if is_still.mean() >= _STILL_SHARE else Activity.DYNAMIC

    def _smoothed(self, time_s: float, reach: Floats) -> Floats:
        """A wrist that is not seen stays where it was."""
        if not self._trail:
            return reach
        before_s, before = self._trail[-1]
        blend = before - math.expm1((before_s - time_s) / _SMOOTHING_S) * (reach - before)
        return np.where(np.isnan(reach), before, np.where(np.isnan(before), reach, blend))
