"""The cost of giving a detection to a track: Algorithm 1's cost and gate matrices.

A cost is in nats, against the chance that the detection is somebody new, so a pair is worth
matching when it is below zero. Rows are tracks and columns detections; a closed gate is infinite.
"""

from collections.abc import Sequence

import numpy as np

from sentinel.detection.people import Detection
from sentinel.geometry import Floats
from sentinel.tracking import appearance
from sentinel.tracking.kalman import Estimate, edge_variance

MAHALANOBIS_GATE = 60.0
"""Squared. Far wider than a Gaussian would need, since boxes jump when people overlap."""
TAIL_DEGREES = 5.0
"""Degrees of freedom of the Student's t that stands in for the Gaussian, for the same reason."""
NEWCOMER_NATS = 2.0
"""Raising it starts more new tracks and hands fewer old ones to strangers."""
APPEARANCE_GATE = 0.7
NEUTRAL_DISTANCE = 0.35
"""The appearance distance that speaks neither for a match nor against it."""
APPEARANCE_NATS = 15.0


def motion_costs(predictions: Sequence[Estimate], detections: Sequence[Detection]) -> Floats:
    expected = np.array([prediction.mean[:4] for prediction in predictions])
    spreads, axes = np.linalg.eigh([prediction.covariance[:4, :4] for prediction in predictions])
    sizes_px = np.array([prediction.size_px for prediction in predictions])
    # Measurement noise is the same on every edge, so it only lengthens each prediction's own axes.
    noise = np.array([edge_variance(detection) for detection in detections])
    variances = spreads[:, None, :] + noise[None, :, None]
    residuals = (np.array([detection.box for detection in detections]) - expected[:, None]) @ axes
    mahalanobis = (residuals**2 / variances).sum(axis=2)
    misfit = (TAIL_DEGREES + 4) / 2 * np.log1p(mahalanobis / TAIL_DEGREES)
    # The distance alone would favour whichever track knows least about where it is.
    vagueness = np.log(variances / sizes_px[:, None, None] ** 2).sum(axis=2) / 2
    return np.where(mahalanobis <= MAHALANOBIS_GATE, misfit + vagueness + NEWCOMER_NATS, np.inf)


def appearance_costs(remembered: Sequence[Floats | None], seen: Sequence[Floats | None]) -> Floats:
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
