"""Gathers what one raising of the arms says about each ring."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.trunk import Trunk
from sentinel.commanding.holding import holding_side
from sentinel.commanding.rings import ActionRing, ShapeRing
from sentinel.geometry import Floats
from sentinel.rules.cross_validation import Evidence
from sentinel.video.frame import Frame

_STILL_S = 0.7
_WAIT_S = 1.6
"""From when a hand is seen held until an answer. Any action has been made once by then."""
_SHAPE_S, _ACTION_S = 2.0, 0.5
"""For how long each kind of reading counts."""
_FEWEST_SHAPES = 3
_LEAST_PRESENCE = 0.5
_SHAPE_POWER = 0.5
"""Softens the cascade's odds, or a misread shape would outweigh a clear action."""


class Showing:
    def __init__(self, shapes: ShapeRing, actions: ActionRing) -> None:
        self._shapes = shapes
        self._actions = actions
        self._similarities: tuple[dict[float, Floats], ...] = ({}, {})
        """For the hand on each side of the picture."""
        self._scores: dict[float, Floats] = {}
        self._presences: dict[float, Floats] = {}
        self._held_s = math.inf
        self.evidence: Evidence | None = None
        self.meant_s: float | None = None
        """When an action was first seen beside a held hand."""
        self.is_clear = False
        """Whether it still is, and the hand is like an enrolled shape."""

    def add(self, frame: Frame, poses: Sequence[BodyPose], trunk: Trunk) -> None:
        """The last of `poses` is of `frame`."""
        now_s, self.is_clear = frame.time_s, False
        side = holding_side([it for it in poses if now_s - it.time_s <= _STILL_S], trunk.arm_px)
        if side is None:
            return
        self._held_s = min(self._held_s, now_s)
        seen = self._shapes.similarities(frame, poses[-1], side, trunk.hand_px)
        similarities = _noted(self._similarities[side], now_s, seen, _SHAPE_S)
        if now_s - self._held_s < _WAIT_S - _ACTION_S:
            return
        latest, presence = self._actions.read(poses)
        scores = _noted(self._scores, now_s, latest, _ACTION_S).mean(axis=0)
        presences = _noted(self._presences, now_s, np.array(presence), _ACTION_S)
        is_present = presences.mean() >= _LEAST_PRESENCE
        if now_s - self._held_s < _WAIT_S:
            return
        if is_present and self.meant_s is None:
            self.meant_s = now_s
        if len(similarities) >= _FEWEST_SHAPES:
            logs = np.median(np.log(similarities), axis=0)
            self.evidence = Evidence(softmax(_SHAPE_POWER * logs), scores / scores.sum())
            self.is_clear = bool(is_present and np.exp(logs.max()) >= self._shapes.threshold)


def _noted(log: dict[float, Floats], now_s: float, reading: Floats | None, span_s: float) -> Floats:
    """Adds the reading, and gives all those of the last `span_s`."""
    if reading is not None:
        log[now_s] = reading
    for time_s in [time_s for time_s in log if now_s - time_s > span_s]:
        del log[time_s]
    return np.array(list(log.values()))
