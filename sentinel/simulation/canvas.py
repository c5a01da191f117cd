"""A window of a picture, painted in the whole picture's coordinates."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.geometry import Box, Floats, Image

Colour = tuple[float, float, float]

SUBPIXEL_BITS = 4


def shaded(colour: Colour, light: float) -> Colour:
    """OpenCV saturates a channel that comes out above 255."""
    return colour[0] * light, colour[1] * light, colour[2] * light


def any_shade(
    rng: Generator, palette: tuple[Colour, ...], lights: tuple[float, float] = (0.85, 1.1)
) -> Colour:
    return shaded(palette[rng.integers(len(palette))], rng.uniform(*lights))


@dataclass(frozen=True, slots=True, eq=False)
class Canvas:
    image: Image
    left: int = 0
    top: int = 0

    @property
    def box(self) -> Box:
        rows, columns = self.image.shape[:2]
        return Box(self.left, self.top, self.left + columns, self.top + rows)

    def part(self, box: Box) -> Canvas | None:
        """The pixels that `box` touches, shared with this canvas."""
        box = box.intersection(self.box)
        if not box.area:
            return None
        left, top = math.floor(box.x1), math.floor(box.y1)
        rows = slice(top - self.top, math.ceil(box.y2) - self.top)
        columns = slice(left - self.left, math.ceil(box.x2) - self.left)
        return Canvas(self.image[rows, columns], left, top)

    def fixed_point(self, points: Floats) -> NDArray[np.int32]:
        """Points as OpenCV draws them: whole numbers at pixel centres, with subpixel bits."""
        local = points - (self.left + 0.5, self.top + 0.5)
        return np.rint(local * (1 << SUBPIXEL_BITS)).astype(np.int32)

    def fill(self, outline: Floats, colour: Colour, opacity: float = 1.0) -> None:
        """Paints a convex polygon."""
        part = self.part(Box.around(outline).padded(2)) if len(outline) else None
        if part is None:
            return
        layer = part.image if opacity == 1 else part.image.copy()
        cv2.fillConvexPoly(layer, part.fixed_point(outline), colour, cv2.LINE_AA, SUBPIXEL_BITS)
        if opacity < 1:
            part.image[:] = cv2.addWeighted(layer, opacity, part.image, 1 - opacity, 0)
