"""A pinhole camera. The world is in metres, with the floor at y = 0."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sentinel.geometry import Floats
from sentinel.simulation.space import rotation

NEAREST_M = 0.4


@dataclass(frozen=True, slots=True, eq=False)
class Camera:
    position: Floats
    axes: Floats
    """Rows: the picture's right, the picture's down, and the way the lens points."""
    focal_px: float
    width: int
    height: int

    @classmethod
    def aimed(
        cls,
        position: Floats,
        target: Floats,
        focal_px: float,
        size: tuple[int, int],
        at: tuple[float, float] = (0.5, 0.5),
    ) -> Self:
        """A level camera that shows `target` at the fractions `at` of its width and height."""
        x, y, z = position - target
        right, down = (np.array(at) - 0.5) * size / focal_px
        rise = math.atan2(y, math.hypot(x, z))
        pitch = math.asin(math.sin(rise) * math.hypot(right, down, 1) / math.hypot(down, 1))
        pitch -= math.atan(down)
        yaw = math.atan2(x, z) + math.atan2(right, math.cos(pitch) - down * math.sin(pitch))
        return cls(position, (rotation(-pitch, yaw) * [1, -1, -1]).T, focal_px, *size)

    def project(self, points: Floats) -> Floats:
        """(..., 3) points as pixel x, pixel y and depth in metres."""
        seen = (points - self.position) @ self.axes.T
        seen[..., :2] *= self.focal_px / np.maximum(seen[..., 2:], NEAREST_M)
        seen[..., :2] += (self.width / 2, self.height / 2)
        return seen

    def outline(self, corners: Floats) -> Floats:
        """The pixels of a flat polygon, less any part that is behind the lens."""
        clearance = (corners - self.position) @ self.axes[2] - NEAREST_M
        if clearance.min() < 0:
            kept = []
            for index in range(len(corners)):
                before, here = clearance[index - 1], clearance[index]
                if before * here < 0:
                    step = corners[index] - corners[index - 1]
                    kept.append(corners[index - 1] + step * before / (before - here))
                if here >= 0:
                    kept.append(corners[index])
            corners = np.reshape(kept, (-1, 3))
        return self.project(corners)[:, :2]

    def distance_m(self, point: Floats) -> float:
        """Along the floor, which is what decides who hides whom among upright things."""
        return math.hypot(point[0] - self.position[0], point[2] - self.position[2])
