"""Predicts, matches, updates, and starts and ends tracks: the paper's Algorithm 1."""

import itertools
from collections.abc import Iterator, Sequence

from sentinel.detection.people import Detection
from sentinel.events import TrackId
from sentinel.geometry import Floats
from sentinel.tracking.appearance import describe
from sentinel.tracking.cascade import match_by_age
from sentinel.tracking.costs import appearance_costs, motion_costs
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

BIRTH_SCORE = 0.3
"""A detection below this can only continue a track."""


class Tracker:
    def __init__(self, ids: Iterator[TrackId] | None = None) -> None:
        self._ids = itertools.count(1) if ids is None else ids
        self.tracks: list[Track] = []
        """Every living track, oldest first, hidden ones too."""

    def update(
        self, time_s: float, detections: Sequence[Detection], frame: Frame | None = None
    ) -> list[Track]:
        """The tracks matched or born at `time_s`. With `frame`, appearance counts too."""
        self.tracks = [track for track in self.tracks if track.alive_at(time_s)]
        looks = [describe(frame, found.box) if frame else None for found in detections]
        predictions = [track.estimate.predicted(time_s) for track in self.tracks]
        matches = self._match(time_s, predictions, detections, looks)
        for row, track in enumerate(self.tracks):
            if row in matches:
                track.observe(predictions[row], detections[matches[row]], looks[matches[row]])
            else:
                track.misses += 1
        for column, detection in enumerate(detections):
            if column not in matches.values() and detection.score >= BIRTH_SCORE:
                self.tracks.append(Track(next(self._ids), time_s, detection, looks[column]))
        return [track for track in self.tracks if track.misses == 0]

    def _match(
        self,
        time_s: float,
        predictions: Sequence[Estimate],
        detections: Sequence[Detection],
        looks: Sequence[Floats | None],
    ) -> dict[int, int]:
        if not predictions or not detections:
            return {}
        costs = motion_costs(predictions, detections)
        costs = costs + appearance_costs([track.look for track in self.tracks], looks)
        return match_by_age(costs, [time_s - track.seen_s for track in self.tracks])
