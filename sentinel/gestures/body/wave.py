"""The two-arm wave, read from where the wrists go. It needs no training."""

from collections.abc import Sequence

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.trunk import WRISTS, Trunk, reaches
from sentinel.events import TWO_ARM_WAVE
from sentinel.geometry import Floats
from sentinel.gestures.recogniser import NO_GESTURE

# In arm lengths from the shoulder, and in degrees outwards from straight up.
_OVERHEAD, _HIGH = 0.42, 0.25
_TOP_DEGREES, _CROSSED_DEGREES = 42.0, -5.0
_SWING_DEGREES = 30.0
_SPREAD, _SPREAD_OVERHEAD = 0.4, 0.3
_LONGEST_TOP_S = 2.0
_SHOWN_S = 0.15


class TwoArmWave:
    """Both arms swing in to overhead and out again.

    That covers a sweep from the sides, and crossing and uncrossing. Hands that go straight up and
    down never swing out, and arms that sway from side to side never swing in together.
    """

    classes = (NO_GESTURE, TWO_ARM_WAVE)
    needs = Needs(frozenset({Activity.DYNAMIC}), arms=2, wide=True, mean_s=0.02)

    def probabilities(self, poses: Sequence[BodyPose], other: Sequence[BodyPose]) -> Floats:
        arm_px = float(np.median([Trunk.of(pose.keypoints).arm_px for pose in poses[-12::2]]))
        times_s = [pose.time_s for pose in poses]
        ends = wave_ends(times_s, reaches(np.array([it.keypoints for it in poses]), arm_px))
        if not ends or times_s[-1] - times_s[ends[-1]] > _SHOWN_S:
            return np.array([1.0, 0.0])
        seen = np.mean([pose.keypoints[WRISTS, 2] for pose in poses[-6:]])
        return np.array([0.2 * (1 - seen), 0.8 + 0.2 * seen])


def wave_ends(times_s: Sequence[float], reach: Floats) -> list[int]:
    """The poses at which a wave is complete. `reach` has the `reaches` of each."""
    outwards, up = reach[..., 0], reach[..., 1]
    degrees = np.degrees(np.arctan2(outwards, up))
    # Means, since a body that is turned has both raised wrists to one side.
    is_overhead = (up > _OVERHEAD).all(axis=1)
    is_top = is_overhead & (degrees.mean(axis=1) < _TOP_DEGREES)
    is_spread = ((outwards > _SPREAD) | (up > _HIGH)).all(axis=1)
    is_spread &= outwards.mean(axis=1) > np.where(is_overhead, _SPREAD_OVERHEAD, _SPREAD)
    ends: list[int] = []
    widest, top, top_s = np.full(2, -np.inf), None, 0.0
    for n, time_s in enumerate(times_s):
        if top is not None and time_s - top_s > _LONGEST_TOP_S:
            widest, top = np.full(2, -np.inf), None
        if top is not None and is_spread[n] and _has_swung(top, degrees[n]):
            ends.append(n)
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
