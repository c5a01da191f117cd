"""Finds the trunk, head and feet in a cut-out, or that it is not shaped like a person."""

from dataclasses import dataclass

import cv2
import numpy as np

from sentinel.detection.depth_scene import Mask
from sentinel.geometry import Floats
from sentinel.video.levels import Counts

# In statures, from the top of the head.
HEAD, NECK, SHOULDERS, HIPS, ANKLES = 0.07, 0.14, 0.19, 0.52, 0.95
HALF_SHOULDERS, HALF_HIPS = 0.105, 0.06

_THINNEST_NECK = 0.018
_HEAD_RADII = (0.028, 0.085)
_TRUNK_RADII = (0.055, 0.19)
_WIDEST_NECK = 0.68
"""In trunk radii. Raising it admits hoods and arms against the head, and more furniture."""
_LEAST_STATURE_RADII = 6.0


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """Lengths are in the cut-out's pixels."""

    mask: Mask
    forward_mm: Floats
    """How far each pixel is in front of the trunk."""
    trunk_x: float
    trunk_radius: float
    head_x: float
    top: float
    stature: float
    distance_mm: float

    def y(self, share: float) -> float:
        return self.top + share * self.stature

    def shoulder(self, side: int) -> Floats:
        """`side` is 1 for the right of the picture, and -1 for its left."""
        middle = (self.trunk_x + self.head_x) / 2
        return np.array([middle + side * HALF_SHOULDERS * self.stature, self.y(SHOULDERS)])

    def hip(self, side: int) -> Floats:
        return np.array([self.trunk_x + side * HALF_HIPS * self.stature, self.y(HIPS)])

    def foot(self, side: int) -> Floats | None:
        """The contour's extreme point downwards and to that side, unless the legs are hidden."""
        rows, columns = np.nonzero(self.mask)
        extreme = np.argmax(rows + 0.3 * side * columns - 1e6 * (rows < self.y(0.85)))
        if rows[extreme] < self.y(0.85):
            return None
        inwards = np.array([0.02 * side, 1 - ANKLES]) * self.stature
        return np.asarray(np.array([columns[extreme], rows[extreme]]) - inwards)


def find_figure(millimetres: Counts) -> Figure | None:
    mask = _solid(millimetres > 0)
    # How far each pixel is from the contour. Its ridge runs from the trunk up to the head.
    room = np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5))
    radius = float(room.max())
    rows, columns = np.nonzero(room > 0.8 * radius)
    trunk_x, trunk_y = float(columns.mean()), int(rows[len(rows) // 2])
    left = max(round(trunk_x - 0.7 * radius), 0)
    column = room[:, left : round(trunk_x + 0.7 * radius) + 1]
    ridge, bottom = column.max(axis=1), len(mask) - 1
    top = _crown(ridge, trunk_y, bottom)
    stature = max(bottom - top, _LEAST_STATURE_RADII * radius)
    head_y, neck_y, chest_y = (round(top + share * stature) for share in (HEAD, 0.09, 0.18))
    if chest_y >= bottom or neck_y == chest_y:
        return None
    is_person = (
        _HEAD_RADII[0] < ridge[head_y] / stature < _HEAD_RADII[1]
        and _TRUNK_RADII[0] < radius / stature < _TRUNK_RADII[1]
        and ridge[neck_y:chest_y].min() < _WIDEST_NECK * radius
        and ridge[min(round(top + 0.3 * stature), bottom)] > 0.6 * radius
    )
    if not is_person:
        return None
    head_x = left + float(np.flatnonzero(column[head_y] == ridge[head_y]).mean())
    upright_mm = _upright_mm(millimetres, trunk_x, radius, top, stature)
    forward_mm = np.where(millimetres > 0, upright_mm[:, None] - millimetres, 0.0)
    return Figure(mask, forward_mm, trunk_x, radius, head_x, top, stature, upright_mm[trunk_y])


def _solid(mask: Mask) -> Mask:
    """Closes cracks and specks, but not the gaps between the head and raised arms."""
    upright = np.ones((2 * (len(mask) // 50) + 1, 1), np.uint8)
    closed = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, upright, borderValue=(0,))
    _, gaps, stats, _ = cv2.connectedComponentsWithStats(1 - closed, connectivity=4)
    is_speck = np.asarray(stats)[:, cv2.CC_STAT_AREA] < 0.012 * mask.sum()
    is_speck[np.asarray(gaps)[0, 0]] = False
    return np.asarray((closed > 0) | is_speck[np.asarray(gaps)])


def _crown(ridge: Floats, trunk_y: int, bottom: int) -> float:
    """Climbs to the first bulge above the shoulders, since hands may be joined on above that."""
    for y in range(trunk_y, 0, -1):
        radius, height = float(ridge[y]), bottom - y
        if radius < _THINNEST_NECK * height:
            return y - radius
        span = round(0.7 * radius)
        is_bulge = radius >= ridge[max(y - span, 0) : y + span + 1].max()
        if is_bulge and _HEAD_RADII[0] * height < radius < _WIDEST_NECK * ridge.max():
            return y - 1.3 * radius
    return 0.0


def _upright_mm(millimetres: Counts, x: float, radius: float, top: float, stature: float) -> Floats:
    """The trunk's distance at each row. It slopes when the camera looks down."""
    first = max(round(top + HEAD * stature), 0)
    columns = np.s_[max(round(x - 0.6 * radius), 0) : round(x + 0.6 * radius) + 1]
    band = np.sort(millimetres[first : round(top + 0.65 * stature), columns], axis=1)
    # Arms only ever come in front, so each row is judged by one of its farther readings.
    distances = band[:, int(0.8 * band.shape[1])].astype(np.float64)
    rows = np.flatnonzero(distances)
    if len(rows) < 4:
        return np.full(len(millimetres), np.median(millimetres[millimetres > 0]))
    half = len(rows) // 2
    upper, lower = rows[:half], rows[-half:]
    slope = np.median((distances[lower] - distances[upper]) / (lower - upper))
    start_mm = np.percentile(distances[rows] - slope * rows, 60)
    return np.asarray(start_mm + slope * (np.arange(len(millimetres)) - first))
