"""One person, followed over time."""

from sentinel.detection.people import Detection
from sentinel.events import TrackId
from sentinel.geometry import Box, Floats
from sentinel.tracking import appearance
from sentinel.tracking.kalman import Estimate

CONFIRMING_SCORE = 1.2
"""What a track's scores must add up to: two clear detections, three or four doubtful ones."""
MAX_AGE_S = 4.5
"""How long a confirmed track outlives its last detection: 3 s hidden, and a slow detector."""
TENTATIVE_AGE_S = 1.5
TENTATIVE_MISSES = 2
APPEARANCE_WEIGHT = 0.3
"""The share of a track's appearance that one sure detection replaces."""


class Track:
    def __init__(
        self, track_id: TrackId, time_s: float, detection: Detection, look: Floats | None
    ) -> None:
        self.id = track_id
        self.detection = detection
        """The last one matched."""
        self.look = look
        self.estimate = Estimate.first(time_s, detection)
        """As of `seen_s`."""
        self.misses = 0
        """Updates since the last match."""
        self._total_score = detection.score

    @property
    def confirmed(self) -> bool:
        return self._total_score >= CONFIRMING_SCORE

    @property
    def seen_s(self) -> float:
        return self.estimate.time_s

    @property
    def velocity(self) -> tuple[float, float]:
        """Pixels per second, across and down."""
        return self.estimate.velocity

    def box_at(self, time_s: float) -> Box:
        return self.estimate.predicted(time_s).box

    def alive_at(self, time_s: float) -> bool:
        age_s = time_s - self.seen_s
        if self.confirmed or self.misses == 0:
            return age_s <= MAX_AGE_S
        return age_s <= TENTATIVE_AGE_S and self.misses <= TENTATIVE_MISSES

    def observe(self, prediction: Estimate, detection: Detection, look: Floats | None) -> None:
        self.estimate = prediction.corrected(detection)
        self.detection = detection
        self.misses = 0
        self._total_score += detection.score
        if look is not None:
            weight = APPEARANCE_WEIGHT * min(detection.score, 1.0)
            self.look = look if self.look is None else appearance.blend(self.look, look, weight)
