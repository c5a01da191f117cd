"""Shows a 16-bit picture in 256 levels, without knowing what its counts stand for."""

import math

import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats, Image

Counts = NDArray[np.uint16]
"""A sensor's own numbers: warmth, or millimetres. Zero is no reading."""

_SAMPLES = 20_000
_LEAST_SPREAD = 200.0
"""In counts: a few degrees. Lowering it shows fainter warmth, and more noise in a bare room."""
_BANDS_A_SIDE = 32
_EDGES = np.sinh(np.linspace(-3.7, 3.7, 2 * _BANDS_A_SIDE + 1))
"""In spreads from the median. They widen outwards and end at 20, beyond which is only fire."""
_FULL_SHARE = 0.001
"""A band that holds this much of the picture gets as many levels as any."""
_LEAST_WEIGHTS = np.where((_EDGES[:-1] > -0.3) & (_EDGES[:-1] < 0.7), 1.0, 0.02)
_SETTLE_S = 2.0
_JUMP_SPREADS = 3.0


class Levels:
    """Spends its levels near the scene's median, and changes slowly so that nothing flickers."""

    def __init__(self) -> None:
        self._time_s = -math.inf
        self._median, self._spread = 0.0, _LEAST_SPREAD
        self._weights: Floats = _LEAST_WEIGHTS

    def show(self, counts: Counts, time_s: float) -> Image:
        step = max(math.isqrt(counts.size // _SAMPLES), 1)
        sample = counts[::step, ::step]
        if (readings := sample[sample > 0]).size:
            self._follow(readings, time_s)
        levels = np.concatenate([[0], self._weights.cumsum()]) * 255 / self._weights.sum()
        table = np.interp(np.arange(int(counts.max()) + 1), self._edges, levels + 0.5)
        table[0] = 0
        return np.asarray(table.astype(np.uint8).take(counts))

    @property
    def _edges(self) -> Floats:
        return self._median + self._spread * _EDGES

    def _follow(self, readings: Counts, time_s: float) -> None:
        # The spread is that of the cold side, which no fire widens.
        cold, median = np.percentile(readings, [5, 50]).tolist()
        has_jumped = abs(median - self._median) > _JUMP_SPREADS * self._spread
        share = 1.0 if has_jumped else -math.expm1(-abs(time_s - self._time_s) / _SETTLE_S)
        self._time_s = time_s
        self._median += share * (median - self._median)
        self._spread += share * (max(median - cold, _LEAST_SPREAD) - self._spread)
        self._weights = self._weights + share * (_weights(readings, self._edges) - self._weights)


def _weights(readings: Counts, edges: Floats) -> Floats:
    """An empty band counts as much as any beyond it, or people would merge with the room."""
    shares = np.histogram(readings, edges)[0] / readings.size
    cold, warm = np.split(np.clip(shares / _FULL_SHARE, _LEAST_WEIGHTS, 1), 2)
    return np.concatenate([np.maximum.accumulate(cold), np.maximum.accumulate(warm[::-1])[::-1]])
