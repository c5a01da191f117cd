"""Cold smoke that fills a room unevenly and drifts."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sentinel.simulation.canvas import Canvas
from sentinel.simulation.imaging.depth_map import Map

_FIELD_SIZE = (96, 54)
# For large and small billows: how many span the picture, and how much they vary the density.
_BILLOWS = ((4, 0.25), (11, 0.13))
_SHEET_CELLS = 32
_SCATTER_PX_PER_WIDTH = 1 / 640


@dataclass(frozen=True)
class Smoke:
    seed: int
    extinction_per_m: float = 0.35
    """A surface d metres away keeps exp(-extinction * d) of its contrast, on average."""
    grey: float = 175.0

    def thickness(self, depths_m: Map, time_s: float) -> Map:
        """The optical thickness, for visible light, between the lens and each pixel's surface."""
        density = self.extinction_per_m * np.exp(self._billows(time_s, 0))
        thickness: Map = cv2.resize(density, depths_m.shape[::-1]) * depths_m
        return thickness

    def veil(self, canvas: Canvas, depths_m: Map, time_s: float) -> None:
        """`depths_m` is of the whole picture, of which the canvas may be a part."""
        rows, columns = depths_m.shape
        left, top, right, bottom = map(int, canvas.box)
        kept = np.exp(-self.thickness(depths_m, time_s))[top:bottom, left:right]
        glow = cv2.convertScaleAbs(self.grey * (1 + 0.25 * self._billows(time_s, 1)))
        glow = cv2.resize(glow, (columns, rows))[top:bottom, left:right]
        scattered = cv2.GaussianBlur(canvas.image, (0, 0), columns * _SCATTER_PX_PER_WIDTH)
        smoke = cv2.cvtColor(glow, cv2.COLOR_GRAY2RGB)
        canvas.image[:] = cv2.blendLinear(scattered, smoke, kept, 1 - kept)

    def _billows(self, time_s: float, layer: int) -> Map:
        """Sheets of smooth noise that slide over each other, so that the shapes keep changing."""
        field = np.zeros(_FIELD_SIZE[::-1], np.float32)
        for (across, strength), (sheet, heading) in zip(_BILLOWS, self._sheets[layer], strict=True):
            scale, travel = across / _FIELD_SIZE[0], 0.06 * across * time_s
            x, y = travel * math.cos(heading), travel * math.sin(heading)
            view = np.array([[scale, 0, x], [0, scale, y]])
            flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
            field += strength * cv2.warpAffine(
                sheet, view, _FIELD_SIZE, None, flags, cv2.BORDER_WRAP
            )
        return field

    @cached_property
    def _sheets(self) -> list[list[tuple[Map, float]]]:
        """For density and for brightness: each size of billow's noise, and the way it drifts."""
        rng = np.random.default_rng([self.seed, 7])
        size = (_SHEET_CELLS, _SHEET_CELLS)
        return [
            [(rng.standard_normal(size, np.float32), rng.uniform(0, math.tau)) for _ in _BILLOWS]
            for _ in range(2)
        ]
