"""A constant-velocity Kalman filter over a box, stepped by elapsed time.

The state is the four edges, then the velocity across, the velocity down and the growth in height.
Edges are measured separately because they fail separately: an arm moves one, a passer-by cuts
off another. Noise is in body heights, so one set of figures serves every distance and resolution.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sentinel.geometry import Box, Floats
from sentinel.tracking.sighting import Sighting

EDGE_NOISE = 0.015
"""How far an edge of a sure detection is off."""
DOUBT_NOISE = 0.1
"""What is added to that as certainty falls to nothing."""
SHAPE_DRIFT = 0.06
"""How far limbs move an edge in a second. They reach no farther in a longer time."""
FIRST_SPEED = np.array([0.6, 0.2, 0.08])
"""The spread of a newcomer's velocity and growth, per second. A walk is about 0.8."""
SPEED_DRIFT = np.array([0.12, 0.05, 0.02])
"""How much a standing person's velocity and growth change in a second."""
WALKING_DRIFT = 5.0
"""By how many times that rises per unit of speed: walkers turn and stop, standers mostly stay."""
PARALLAX = 0.3
"""How far one person's shift may differ from the whole picture's, as a share of it."""


def body_size(box: Box) -> float:
    """The height in pixels, or the width of someone lying down or seen from the chest up."""
    return max(box.height, box.width, 1.0)


def edge_variance(sighting: Sighting) -> float:
    doubt = 1 - sighting.certainty
    return (body_size(sighting.detection.box) * (EDGE_NOISE + DOUBT_NOISE * doubt)) ** 2


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    """What is believed of a box at one moment."""

    time_s: float
    mean: Floats
    covariance: Floats
    size_px: float

    @classmethod
    def first(cls, time_s: float, sighting: Sighting) -> Self:
        size_px = body_size(sighting.detection.box)
        variances = [*[edge_variance(sighting)] * 4, *(FIRST_SPEED * size_px) ** 2]
        return cls(
            time_s, np.array([*sighting.detection.box, 0.0, 0.0, 0.0]), np.diag(variances), size_px
        )

    @property
    def box(self) -> Box:
        x1, y1, x2, y2 = self.mean[:4].tolist()
        # A shrinking box, predicted far enough, would turn inside out.
        return Box.centred((x1 + x2) / 2, (y1 + y2) / 2, max(x2 - x1, 1.0), max(y2 - y1, 1.0))

    @property
    def velocity(self) -> tuple[float, float]:
        return float(self.mean[4]), float(self.mean[5])

    @property
    def speed(self) -> float:
        """In body heights a second."""
        return math.hypot(*self.velocity) / self.size_px

    def predicted(self, time_s: float) -> Self:
        step_s = time_s - self.time_s
        if step_s == 0:
            return self
        box = self.box
        half_aspect = box.width / box.height / 2
        edge_rates = np.array(
            [[1, 0, -half_aspect], [0, 1, -0.5], [1, 0, half_aspect], [0, 1, 0.5]]
        )
        transition = np.eye(7)
        transition[:4, 4:] = edge_rates * step_s
        noise = self._process_noise(edge_rates, abs(step_s))
        covariance = transition @ self.covariance @ transition.T + noise
        return type(self)(time_s, transition @ self.mean, covariance, self.size_px)

    def corrected(self, sighting: Sighting) -> Self:
        noise = np.eye(4) * edge_variance(sighting)
        gain = np.linalg.solve(self.covariance[:4, :4] + noise, self.covariance[:4]).T
        mean = self.mean + gain @ (sighting.detection.box - self.mean[:4])
        # Joseph's form stays symmetric and positive, however long the track.
        kept = np.eye(7) - gain @ np.eye(4, 7)
        covariance = kept @ self.covariance @ kept.T + gain @ noise @ gain.T
        return type(self)(self.time_s, mean, covariance, body_size(Box(*mean[:4].tolist())))

    def shifted(self, x: float, y: float) -> Self:
        """After the camera has moved the picture by this many pixels."""
        shift = np.array([x, y, x, y, 0, 0, 0])
        covariance = self.covariance + np.outer(shift, shift) * PARALLAX**2
        return replace(self, mean=self.mean + shift, covariance=covariance)

    def at_rest(self) -> Self:
        return replace(self, mean=self.mean * [1, 1, 1, 1, 0, 0, 0])

    def _process_noise(self, edge_rates: Floats, step_s: float) -> Floats:
        """White-noise acceleration integrated over the step, plus the play of the limbs."""
        density = (SPEED_DRIFT * (1 + WALKING_DRIFT * self.speed) * self.size_px) ** 2
        shape = (SHAPE_DRIFT * self.size_px) ** 2 * min(step_s, 1.0)
        coupling = edge_rates * density
        noise = np.empty((7, 7))
        noise[:4, :4] = coupling @ edge_rates.T * (step_s**3 / 3) + np.eye(4) * shape
        noise[:4, 4:] = coupling * (step_s**2 / 2)
        noise[4:, :4] = noise[:4, 4:].T
        noise[4:, 4:] = np.diag(density * step_s)
        return noise
