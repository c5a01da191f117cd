"""Shapes in a picture. Coordinates are pixels from the top left corner, with y pointing down."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Rows of pixels: RGB unless its name says otherwise."""

Floats = NDArray[np.floating]


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @classmethod
    def around(cls, points: Floats) -> Self:
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @classmethod
    def centred(cls, x: float, y: float, width: float, height: float) -> Self:
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def area(self) -> float:
        x1, y1, x2, y2 = self
        return (x2 - x1) * (y2 - y1) if x1 < x2 and y1 < y2 else 0.0

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x1 <= x <= self.x2 and self.y1 <= y <= self.y2

    def padded(self, margin: float) -> Box:
        return Box(self.x1 - margin, self.y1 - margin, self.x2 + margin, self.y2 + margin)

    def intersection(self, other: Box) -> Box:
        """Has no area when the boxes are apart."""
        return Box(
            max(self.x1, other.x1),
            max(self.y1, other.y1),
            min(self.x2, other.x2),
            min(self.y2, other.y2),
        )

    def overlaps(self, other: Box) -> bool:
        return (
            self.x1 < other.x2 and other.x1 < self.x2 and self.y1 < other.y2 and other.y1 < self.y2
        )

    def share_with(self, other: Box) -> float:
        """The part of the smaller box that lies in the other."""
        shared = self.intersection(other).area if self.overlaps(other) else 0.0
        return shared / min(self.area, other.area) if shared else 0.0

    def iou(self, other: Box) -> float:
        shared = self.intersection(other).area if self.overlaps(other) else 0.0
        return shared / (self.area + other.area - shared) if shared else 0.0


@dataclass(frozen=True, slots=True)
class Region:
    """A rectangle about (x, y), turned clockwise by `angle` radians. It may leave the picture."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0

    @classmethod
    def of(cls, box: Box) -> Self:
        return cls(*box.centre, box.width, box.height)

    @property
    def bounds(self) -> Box:
        cos, sin = abs(math.cos(self.angle)), abs(math.sin(self.angle))
        width, height = self.width * cos + self.height * sin, self.width * sin + self.height * cos
        return Box.centred(self.x, self.y, width, height)

    @property
    def matrix(self) -> Floats:
        """The 2x3 map from fractions of this region's width and height to picture pixels."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        xx, xy = cos * self.width, -sin * self.height
        yx, yy = sin * self.width, cos * self.height
        return np.array([[xx, xy, self.x - (xx + xy) / 2], [yx, yy, self.y - (yx + yy) / 2]])

    def to_picture(self, fractions: Floats) -> Floats:
        matrix = self.matrix
        return fractions @ matrix[:, :2].T + matrix[:, 2]


def pointing(angle: float) -> Floats:
    """The unit vector that is `angle` radians clockwise from up."""
    return np.array([math.sin(angle), -math.cos(angle)])


def angle_of(vector: Floats) -> float:
    """Radians clockwise from up."""
    across, down = vector
    return math.atan2(across, -down)
