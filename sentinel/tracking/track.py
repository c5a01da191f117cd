"""One person, followed over time."""

from sentinel.detection.people import Detection
from sentinel.events import TrackId
from sentinel.geometry import Box
from sentinel.tracking import appearance
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.sighting import Sighting

CONFIRMING_HITS = 3
CONFIRMING_S = 0.2
"""Consecutive frames repeat each other's mistakes, so the detections must also span this long."""
MAX_AGE_S = 5.2
"""How long a confirmed track outlives its last detection: 3 s hidden, and a step either side."""
TENTATIVE_MISSES = 2
"""How many updates in a row a tentative track may miss."""
STANDING_SPEED = 0.15
"""In body heights a second."""
CERTAINTY_WEIGHT = 0.1
APPEARANCE_WEIGHT = 0.3
"""The share of a track's appearance that one sure detection replaces."""


class Track:
    def __init__(self, track_id: TrackId, time_s: float, sighting: Sighting) -> None:
        self.id = track_id
        self.born_s = time_s
        self.sighting = sighting
        """The last one matched."""
        self.estimate = Estimate.first(time_s, sighting)
        """As of `seen_s`."""
        self.look = sighting.look
        self.certainty = sighting.certainty
        """A running mean over its sightings."""
        self.hits = 1
        self.misses = 0
        """Updates since the last match."""

    @property
    def confirmed(self) -> bool:
        return self.hits >= CONFIRMING_HITS and self.seen_s - self.born_s >= CONFIRMING_S

    @property
    def detection(self) -> Detection:
        """The last one matched."""
        return self.sighting.detection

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
        patient = self.confirmed or self.misses <= TENTATIVE_MISSES
        return patient and abs(time_s - self.seen_s) <= MAX_AGE_S

    @property
    def standing(self) -> bool:
        return self.confirmed and self.estimate.speed < STANDING_SPEED

    def miss(self) -> None:
        if self.standing:
            # What velocity it has is noise, which would carry the box away from its owner.
            self.estimate = self.estimate.at_rest()
        self.misses += 1

    def observe(self, prediction: Estimate, sighting: Sighting) -> None:
        self.estimate = prediction.corrected(sighting)
        self.sighting = sighting
        self.hits += 1
        self.misses = 0
        self.certainty += (sighting.certainty - self.certainty) * max(
            1 / self.hits, CERTAINTY_WEIGHT
        )
        if self.look is None:
            self.look = sighting.look
        elif sighting.look is not None:
            weight = APPEARANCE_WEIGHT * sighting.certainty
            self.look = appearance.blend(self.look, sighting.look, weight)
