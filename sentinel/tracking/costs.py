"""The cost of giving a detection to a track: Algorithm 1's cost and gate matrices.

A cost is in nats, against the chance that the detection is somebody new, so a pair is worth
matching when it is below zero. Rows are tracks and columns detections; a closed gate is infinite.
"""

from collections.abc import Sequence

import numpy as np

from sentinel.detection.people import Detection
from sentinel.geometry import Floats
from sentinel.tracking import appearance
from sentinel.tracking.innovation import Innovations
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.track import Track

MAHALANOBIS_GATE = 100.0
"""Squared. Far wider than a Gaussian would need: boxes jump, and standers set off unannounced."""
HIDDEN_GATE = 25.0
"""The same after a miss. Someone who had only walked off would have been seen doing it."""
NEWCOMER_NATS = 1.0
"""Raising it starts more new tracks and hands fewer old ones to strangers."""
HIDDEN_NATS = 1.0
TENTATIVE_NATS = 1.0
DOUBT_NATS = 2.0
"""For a score of nothing, so that doubtful detections are left for last and must fit better."""
SCORE_CHANGE_NATS = 2.0
"""Of two people who overlap, the one in front tends to keep the higher score."""
APPEARANCE_GATE = 0.7
NEUTRAL_DISTANCE = 0.35
"""The appearance distance that speaks neither for a match nor against it."""
APPEARANCE_NATS = 15.0


def pair_costs(
    tracks: Sequence[Track],
    predictions: Sequence[Estimate],
    detections: Sequence[Detection],
    looks: Sequence[Floats | None],
) -> Floats:
    innovations = Innovations.between(predictions, detections)
    gates = np.array([[HIDDEN_GATE if track.misses else MAHALANOBIS_GATE] for track in tracks])
    costs = innovations.surprise() + _prior_costs(tracks, detections)
    if any(look is not None for look in looks):
        costs = costs + _appearance_costs([track.look for track in tracks], looks)
    return np.where(innovations.mahalanobis() <= gates, costs, np.inf)


def _prior_costs(tracks: Sequence[Track], detections: Sequence[Detection]) -> Floats:
    """What can be said of a pair before looking at where either is."""
    scores = np.array([detection.score for detection in detections]).clip(0, 1)
    last_scores = np.array([[track.detection.score] for track in tracks]).clip(0, 1)
    hidden = np.array([[track.misses > 0] for track in tracks])
    tentative = np.array([[not track.confirmed] for track in tracks])
    costs: Floats = (
        NEWCOMER_NATS
        + HIDDEN_NATS * hidden
        + TENTATIVE_NATS * tentative
        + DOUBT_NATS * (1 - scores)
        + SCORE_CHANGE_NATS * abs(scores - last_scores)
    )
    return costs


def _appearance_costs(remembered: Sequence[Floats | None], seen: Sequence[Floats | None]) -> Floats:
    distances = np.array(
        [
            [
                NEUTRAL_DISTANCE if old is None or new is None else appearance.distance(old, new)
                for new in seen
            ]
            for old in remembered
        ]
    )
    costs = APPEARANCE_NATS * (distances - NEUTRAL_DISTANCE)
    return np.where(distances <= APPEARANCE_GATE, costs, np.inf)
