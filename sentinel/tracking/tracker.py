"""Predicts, matches, updates, and starts and ends tracks: the paper's Algorithm 1."""

import itertools
from collections.abc import Iterator, Sequence

from sentinel.detection.people import Detection
from sentinel.events import TrackId
from sentinel.geometry import Floats
from sentinel.tracking.appearance import describe
from sentinel.tracking.camera import camera_shift
from sentinel.tracking.cascade import match_by_age
from sentinel.tracking.costs import pair_costs
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

BIRTH_SCORE = 0.3
"""A detection below this can only continue a track."""
DUPLICATE_IOU = 0.5
"""A detection that overlaps a tracked one by more than this is taken for the same person."""


def _is_somebody_new(detection: Detection, taken: Sequence[Detection]) -> bool:
    return detection.score >= BIRTH_SCORE and all(
        detection.box.iou(other.box) <= DUPLICATE_IOU for other in taken
    )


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
        if shift := camera_shift(predictions, detections):
            predictions = [prediction.shifted(*shift) for prediction in predictions]
            for track in self.tracks:
                track.estimate = track.estimate.shifted(*shift)
        matches = self._match(time_s, predictions, detections, looks)
        for row, track in enumerate(self.tracks):
            if row in matches:
                track.observe(predictions[row], detections[matches[row]], looks[matches[row]])
            else:
                track.misses += 1
        taken = [detections[column] for column in matches.values()]
        for column in sorted(range(len(detections)), key=lambda column: -detections[column].score):
            if column not in matches.values() and _is_somebody_new(detections[column], taken):
                self.tracks.append(
                    Track(next(self._ids), time_s, detections[column], looks[column])
                )
                taken.append(detections[column])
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
        costs = pair_costs(self.tracks, predictions, detections, looks)
        return match_by_age(costs, [time_s - track.seen_s for track in self.tracks])
