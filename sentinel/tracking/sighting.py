"""A detection as the tracker weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sentinel.detection.people import Detection
from sentinel.geometry import Floats

USUAL_CERTAINTY = 0.75
"""The certainty of a detection with the usual score."""
LOWEST_USUAL_SCORE = 0.45
"""Keeps the noise of an empty scene from passing for the usual."""
_MEMORY = 0.98


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    detection: Detection
    certainty: float
    """From 0 to 1: the score, on a scale that means the same for every detector."""
    look: Floats | None


class ScoreScale:
    """Learns the usual score of a person: 0.5 is a clear view to one model, a guess to another."""

    def __init__(self) -> None:
        self._sum = 0.0
        self._sum_of_squares = 0.0

    def certainties(self, detections: Sequence[Detection]) -> list[float]:
        scores = [max(detection.score, 0.0) for detection in detections]
        if not any(scores):
            return scores
        self._sum = self._sum * _MEMORY + sum(scores)
        self._sum_of_squares = self._sum_of_squares * _MEMORY + sum(s * s for s in scores)
        # A mean weighted by score, which a litter of weak boxes hardly moves.
        usual = max(self._sum_of_squares / self._sum, LOWEST_USUAL_SCORE)
        return [min(score / usual * USUAL_CERTAINTY, 1.0) for score in scores]
