"""The paper's Algorithm 2: from a stream of probabilities to one decision per gesture."""

import math
from dataclasses import dataclass

import numpy as np

from sentinel.geometry import Floats

_RESTING = 0.7
"""The mean probability of no gesture at which one has ended."""


@dataclass(frozen=True, slots=True)
class Decision:
    index: int
    """Of the class. Class 0, no gesture, is never decided."""
    time_s: float
    confidence: float


@dataclass(frozen=True, slots=True)
class Pace:
    mean_s: float
    """The running mean's time constant: a probability's weight falls by e in this time."""
    longest_step_s: float
    """No one reading weighs more than this much time, however long the gap before it."""
    is_chained: bool = False
    """Whether one class may follow another with no rest in between."""


FINGERS = Pace(0.09, 0.07)


class EarlyDetector:
    def __init__(self, classes: int, t_early: float, t_late: float, pace: Pace = FINGERS) -> None:
        self._pace = pace
        self._t_early = t_early
        self._t_late = t_late
        self._rest = np.eye(classes)[0]
        self._mean: Floats = self._rest
        self._time_s = -math.inf
        self._best: Decision | None = None
        self._decided = 0

    def update(self, time_s: float, probabilities: Floats) -> Decision | None:
        step_s = min(time_s - self._time_s, self._pace.longest_step_s)
        weight = -math.expm1(-step_s / self._pace.mean_s)
        self._mean, self._time_s = self._mean + weight * (probabilities - self._mean), time_s
        if self._mean[0] >= _RESTING:
            return self._conclude()
        best = 1 + int(np.argmax(self._mean[1:]))
        if self._decided == best or (self._decided and not self._pace.is_chained):
            return None
        decision = Decision(best, time_s, float(max(self._mean[best], probabilities[best])))
        if self._mean[best] - np.delete(self._mean, best).max() >= self._t_early:
            self._best, self._decided = None, best
            return decision
        if self._mean[best] >= (self._best.confidence if self._best else self._t_late):
            self._best = Decision(best, time_s, float(self._mean[best]))
        return None

    def end(self) -> Decision | None:
        """The hand has come to rest or is gone. Gives the late decision, if one is owed."""
        self._mean = self._rest
        return self._conclude()

    def _conclude(self) -> Decision | None:
        late, self._best, self._decided = self._best, None, 0
        return late
