"""How far every detection lies from every prediction, against how far it was expected to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sentinel.geometry import Floats
from sentinel.tracking.kalman import Estimate, edge_variance
from sentinel.tracking.sighting import Sighting

TAIL_DEGREES = 5.0
"""Of the Student's t that stands in for the Gaussian, since boxes jump when people overlap."""

_FROM_EDGES = np.array([[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [-1, 0, 1, 0], [0, -1, 0, 1]])


@dataclass(frozen=True, slots=True, eq=False)
class Innovations:
    """Arrays by prediction, detection, and the box's x, y, width and height.

    In those terms the filter's errors are all but independent, so variances stand for the matrix.
    """

    residuals_px: Floats
    variances: Floats
    sizes_px: Floats

    @classmethod
    def between(cls, predictions: Sequence[Estimate], sightings: Sequence[Sighting]) -> Self:
        expected = np.array([prediction.mean[:4] for prediction in predictions])
        covariances = np.array([prediction.covariance[:4, :4] for prediction in predictions])
        boxes = np.array([sighting.detection.box for sighting in sightings])
        spread = np.diagonal(_FROM_EDGES @ covariances @ _FROM_EDGES.T, axis1=1, axis2=2)
        noise = np.outer([edge_variance(seen) for seen in sightings], (_FROM_EDGES**2).sum(1))
        return cls(
            (boxes - expected[:, None]) @ _FROM_EDGES.T,
            spread[:, None] + noise,
            np.array([prediction.size_px for prediction in predictions])[:, None, None],
        )

    def mahalanobis(self) -> Floats:
        """The squared distance of each pair."""
        distances: Floats = (self.residuals_px**2 / self.variances).sum(axis=-1)
        return distances

    def surprise(self) -> Floats:
        """The negative log-likelihood of each pair, in body heights and up to a constant."""
        squares = self.residuals_px**2 / self.variances
        # A shifted edge changes a centre and a side together, and is one surprise, not two.
        by_axis = squares[..., :2] + squares[..., 2:]
        misfit = (TAIL_DEGREES + 2) / 2 * np.log1p(by_axis / TAIL_DEGREES).sum(axis=-1)
        # The distance alone would favour whichever track knows least about where it is.
        vagueness = np.log(self.variances / self.sizes_px**2).sum(axis=-1) / 2
        total: Floats = misfit + vagueness
        return total
