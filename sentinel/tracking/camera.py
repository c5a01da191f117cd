"""Finds a pan or a shake from the detections: a shift that many people seem to make at once."""

from collections.abc import Sequence

import numpy as np

from sentinel.tracking.innovation import Innovations
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.sighting import Sighting

MIN_WITNESSES = 4
"""Fewer people than this may well be companions who set off together."""
EVIDENCE_NATS = 6.0
"""How much better a shift must explain the detections than a still camera does."""
FIT_NATS = 3.0
"""How well a pair must fit under a shift to count in its favour."""
_MAX_WITNESSES = 20
_GUESSES_EACH = 3


def camera_shift(
    predictions: Sequence[Estimate], sightings: Sequence[Sighting]
) -> tuple[float, float] | None:
    """Pixels across and down, or nothing if the camera seems to have kept still."""
    if min(len(predictions), len(sightings)) < MIN_WITNESSES:
        return None
    witnesses = sorted(predictions, key=lambda p: p.covariance[0, 0] / p.size_px**2)
    pairs = _likeliest(Innovations.between(witnesses[:_MAX_WITNESSES], sightings))
    guesses = pairs.residuals_px.reshape(-1, 4) * [1, 1, 0, 0]
    guesses = np.vstack([np.zeros(4), guesses])
    moved = Innovations(
        pairs.residuals_px - guesses[:, None, None], pairs.variances, pairs.sizes_px
    )
    fits = np.maximum(-moved.surprise() - FIT_NATS, 0)
    support = fits.max(axis=2).sum(axis=1)
    best = support.argmax()
    rows = np.flatnonzero(fits[best].any(axis=1))
    if len(rows) < MIN_WITNESSES or support[best] - support[0] < EVIDENCE_NATS:
        return None
    columns = fits[best, rows].argmax(axis=1)
    weights = 1 / pairs.variances[rows, columns]
    x, y, _, _ = np.average(pairs.residuals_px[rows, columns], axis=0, weights=weights)
    return float(x), float(y)


def _likeliest(pairs: Innovations) -> Innovations:
    """Keeps a few detections for each prediction, which bounds the work in a crowd."""
    columns = pairs.surprise().argsort(axis=1)[:, :_GUESSES_EACH, None]
    return Innovations(
        np.take_along_axis(pairs.residuals_px, columns, axis=1),
        np.take_along_axis(pairs.variances, columns, axis=1),
        pairs.sizes_px,
    )
