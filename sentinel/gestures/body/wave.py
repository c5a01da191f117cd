"""The two-arm wave, read from where the wrists go. It needs no training."""

from collections.abc import Sequence

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.trunk import SHOULDERS, WRISTS, Trunk, reaches
from sentinel.events import TWO_ARM_WAVE
from sentinel.geometry import Floats
from sentinel.gestures.recogniser import NO_GESTURE

# In arm lengths from the shoulder, and in degrees outwards from straight up.
_OVERHEAD, _ABOVE_ANY_HEAD = 0.42, 0.85
_OUT, _SPREAD, _SPREAD_OVERHEAD = 0.25, 0.45, 0.3
_LEVEL = 0.6
"""The most by which two wrists differ in height when they do the same thing."""
_TOP_DEGREES, _CROSSED_DEGREES = 42.0, -5.0
_SWING_DEGREES = 30.0
_FASTEST_S, _LONGEST_TOP_S = 0.45, 2.0
_SHOWN_S = 0.15


class TwoArmWave:
    """Both arms swing in to overhead and out again.

    That covers a sweep from the sides, and crossing and uncrossing. Hands that go straight up and
    down never swing out, and arms that sway from side to side never swing in together.
    """

    classes = (NO_GESTURE, TWO_ARM_WAVE)
    needs = Needs(frozenset({Activity.DYNAMIC}), arms=2, wide=True, mean_s=0.02)

    def probabilities(self, poses: Sequence[BodyPose], other: Sequence[BodyPose]) -> Floats:
        times_s = [pose.time_s for pose in poses]
        ends = _wave_ends(times_s, _wrists(poses))
        if not ends or times_s[-1] - times_s[ends[-1]] > _SHOWN_S:
            return np.array([1.0, 0.0])
        seen = np.mean([pose.keypoints[WRISTS, 2] for pose in poses[-6:]])
        return np.array([0.2 * (1 - seen), 0.8 + 0.2 * seen])


def _wrists(poses: Sequence[BodyPose]) -> Floats:
    """Their `reaches`. Detectors misplace wrists that cross overhead, but the box still grows."""
    keypoints = np.array([pose.keypoints for pose in poses])
    arm_px = float(np.percentile([Trunk.of(each).arm_px for each in keypoints[::-3]], 40))
    reach = reaches(keypoints, arm_px)
    outwards, up = reach[..., 0], reach[..., 1]
    crown = (keypoints[:, SHOULDERS, 1].mean(axis=1) - [pose.box.y1 for pose in poses]) / arm_px
    is_hidden = (
        (crown > _ABOVE_ANY_HEAD) & (outwards.mean(axis=1) < _OUT) & (np.ptp(up, 1) < _LEVEL)
    )
    up[is_hidden] = np.maximum(up[is_hidden], _LEVEL)
    return reach


def _wave_ends(times_s: Sequence[float], reach: Floats) -> list[int]:
    """The poses at which a wave is complete."""
    outwards, up = reach[..., 0], reach[..., 1]
    degrees = np.degrees(np.arctan2(outwards, up))
    # Means, since a body that is turned has both raised wrists to one side.
    is_overhead = (up.mean(axis=1) > _OVERHEAD) & (up > _OUT).all(axis=1)
    is_top = is_overhead & (degrees.mean(axis=1) < _TOP_DEGREES)
    is_spread = (reach > _OUT).any(axis=2).all(axis=1)
    is_spread &= outwards.mean(axis=1) > np.where(is_overhead, _SPREAD_OVERHEAD, _SPREAD)
    ends: list[int] = []
    widest, top, top_s = np.full(2, -np.inf), None, 0.0
    for n, time_s in enumerate(times_s):
        if top is not None and time_s - top_s > _LONGEST_TOP_S:
            widest, top = np.full(2, -np.inf), None
        if top is not None and is_spread[n] and _has_swung(top, degrees[n]):
            ends += [n] if not ends or time_s - times_s[ends[-1]] >= _FASTEST_S else []
            widest, top = degrees[n], None
        elif is_top[n] and top is not None:
            top, top_s = (degrees[n], time_s) if degrees[n].sum() < top.sum() else (top, top_s)
        elif is_top[n] and (_has_swung(degrees[n], widest) or degrees[n].mean() < _CROSSED_DEGREES):
            top, top_s = degrees[n], time_s
        elif is_spread[n] and top is None:
            widest = np.maximum(widest, degrees[n])
    return ends


def _has_swung(inner: Floats, outer: Floats) -> bool:
    """Few people swing both arms equally far."""
    swing = outer - inner
    return bool(swing.mean() >= _SWING_DEGREES and swing.min() >= _SWING_DEGREES / 2)
