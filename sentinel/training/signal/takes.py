"""A hand's landmarks with its true folds, and the labelled clips drawn from them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.gestures.clip import Landmarks
from sentinel.hands.pose import FINGERTIPS, hand_length, upright
from sentinel.simulation.choreography import Fold
from sentinel.training.fitting import Batch

AGES_S = np.array([36, 31, 26, 22, 18, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1, 0]) / 15
"""Close together for a fold of 0.1 s, and reaching back to before one of 2 s."""

FOLD, NOTHING, UNCLEAR = 1, 0, -1


@dataclass(frozen=True, slots=True)
class Take:
    landmarks: Landmarks
    folds: tuple[Fold, ...] = ()

    def retimed(self, factor: float) -> Take:
        folds = (
            Fold(fold.start_s * factor, fold.closed_s * factor, fold.released_s * factor)
            for fold in self.folds
        )
        return Take(replace(self.landmarks, times_s=self.landmarks.times_s * factor), tuple(folds))

    def labels(self) -> NDArray[np.int64]:
        """For each reading, whether a fold has just been completed."""
        times = self.landmarks.times_s
        labels = np.full(len(times), NOTHING)
        for fold in self.folds:
            closing_s = fold.closed_s - fold.start_s
            done_s = fold.start_s + 0.8 * closing_s
            # Even the quickest fold must stay in view for a few frames.
            stale_s = max(min(fold.released_s, fold.closed_s + 0.5), done_s + 0.22)
            over_s = max(min(fold.released_s + 0.1, fold.closed_s + 1.0), stale_s + 0.05)
            labels[(times > fold.start_s + 0.5 * closing_s) & (times < over_s)] = UNCLEAR
            saw_tuck = (times > fold.start_s - 0.3) & (times < fold.start_s + 0.2 * closing_s)
            saw_fist = np.cumsum((times >= done_s) & (times <= fold.released_s + 0.03)) > 0
            if saw_tuck.any():
                labels[saw_fist & (times <= stale_s)] = FOLD
        return labels

    def draw(self, rng: Generator, count: int) -> Batch:
        """Clips that end at `count` readings, mostly where the fingers have just closed."""
        labels, times = self.labels(), self.landmarks.times_s
        points = self.landmarks.points
        reach = -upright(points, hand_length(points))[:, FINGERTIPS[1:], 1].mean(axis=1)
        earlier, _ = self.landmarks.nearest(times[:, None] - AGES_S[4:])
        closing: Floats = np.clip(reach[earlier].max(axis=1) - reach, 0, 0.5)
        weights = (0.04 + closing**2 * 2) * (labels != UNCLEAR) + 1e-9
        chosen = rng.choice(len(times), count, p=weights / weights.sum())
        chosen = chosen[labels[chosen] != UNCLEAR]
        return Batch(self.landmarks.clips(times[chosen], AGES_S), labels[chosen])
