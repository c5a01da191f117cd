"""Predicts, matches, updates, and starts and ends tracks: the paper's Algorithm 1."""

import itertools
from collections.abc import Iterator, Sequence

from sentinel.detection.people import Detection
from sentinel.events import TrackId
from sentinel.tracking.appearance import describe
from sentinel.tracking.camera import camera_shift
from sentinel.tracking.cascade import match_by_age
from sentinel.tracking.costs import pair_costs
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.sighting import ScoreScale, Sighting
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

BIRTH_SCORE = 0.25
"""A detection below this can only continue a track."""
NEIGHBOUR_IOU = 0.25
"""A box that overlaps a tracked one more may be their double, and needs certainty to match."""


class Tracker:
    def __init__(self, ids: Iterator[TrackId] | None = None) -> None:
        self._ids = itertools.count(1) if ids is None else ids
        self._scale = ScoreScale()
        self.tracks: list[Track] = []
        """Every living track, oldest first, hidden ones too."""

    def update(
        self, time_s: float, detections: Sequence[Detection], frame: Frame | None = None
    ) -> list[Track]:
        """The tracks matched or born at `time_s`. With `frame`, appearance counts too."""
        self.tracks = [track for track in self.tracks if track.alive_at(time_s)]
        sightings = [
            Sighting(found, certainty, describe(frame, found.box) if frame else None)
            for found, certainty in zip(
                detections, self._scale.certainties(detections), strict=True
            )
        ]
        predictions = self._predict(time_s, sightings)
        costs = pair_costs(self.tracks, predictions, sightings)
        matches = match_by_age(costs, [time_s - track.seen_s for track in self.tracks])
        for row, track in enumerate(self.tracks):
            if row in matches:
                track.observe(predictions[row], sightings[matches[row]])
            else:
                track.miss()
        unmatched = [s for column, s in enumerate(sightings) if column not in matches.values()]
        for sighting in sorted(unmatched, key=lambda s: s.detection.score, reverse=True):
            if self._is_somebody_new(sighting):
                self.tracks.append(Track(next(self._ids), time_s, sighting))
        return self._seen()

    def _predict(self, time_s: float, sightings: Sequence[Sighting]) -> list[Estimate]:
        predictions = [track.estimate.predicted(time_s) for track in self.tracks]
        shift = camera_shift(predictions, sightings)
        if shift is None:
            return predictions
        for track in self.tracks:
            track.estimate = track.estimate.shifted(*shift)
        return [prediction.shifted(*shift) for prediction in predictions]

    def _is_somebody_new(self, sighting: Sighting) -> bool:
        if sighting.detection.score < BIRTH_SCORE:
            return False
        allowed = max(NEIGHBOUR_IOU, sighting.certainty - NEIGHBOUR_IOU)
        box = sighting.detection.box
        return all(box.iou(track.detection.box) <= allowed for track in self._seen())

    def _seen(self) -> list[Track]:
        return [track for track in self.tracks if track.misses == 0]
