"""Measures an outline, in ways that are the same for a left hand and a right one."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.gestures.shapes.outline import HAND_PX, Outline

_BANDS, _DEFECTS = 5, 4
_SHALLOW = 0.08
"""In hand lengths. A defect's angle counts in full from this depth, since a dent's is noise."""

FEATURES = {
    "tilt": 0.5,
    "length": 0.25,
    "elongation": 0.3,
    "solidity": 0.1,
    "hull_elongation": 0.3,
    "raggedness": 0.15,
    "balance": 0.05,
    "rise": 0.1,
    "lean": 0.1,
    **{f"width_{band}": 0.1 for band in range(1, _BANDS + 1)},
    **{f"gap_{band}": 0.1 for band in range(1, _BANDS + 1)},
    **{f"defect_{rank}": 0.1 for rank in range(1, _DEFECTS + 1)},
    **{f"dig_{rank}": 0.75 for rank in range(1, _DEFECTS + 1)},
}
"""Each with the deviation that another day, place or distance adds, which no short clip shows."""


def measure(outline: Outline) -> Floats:
    """The `FEATURES`, in their order."""
    pixels = np.argwhere(outline.mask)[:, ::-1].astype(float)
    pixels -= pixels.mean(axis=0)
    axis = _axis(pixels, outline.direction)
    along, across = pixels @ axis, pixels @ (-axis[1], axis[0])
    length = np.ptp(along) + 1
    contour = outline.contour.astype(np.int32)
    hull = cv2.convexHull(contour)
    bands = np.minimum((along - along.min()) / length * _BANDS, _BANDS - 1).astype(int)
    widths = np.bincount(bands, minlength=_BANDS) * _BANDS / length**2
    spans = np.array([np.sqrt(12) * across[bands == b].std() for b in range(_BANDS)]) / length
    depths, angles = _defects(contour, length)
    return np.array(
        [
            math.acos(np.clip(-axis[1], -1, 1)),
            math.log(length / HAND_PX),
            math.log(along.std() / across.std()),
            cv2.contourArea(contour) / cv2.contourArea(hull),
            math.log(length / (np.ptp(across) + 1)),
            math.log(cv2.arcLength(contour, True) / cv2.arcLength(hull, True)),
            -along.min() / length,
            -(pixels[:, 1].min() + pixels[:, 1].max()) / length,
            abs(across.min() + across.max()) / length,
            *widths,
            *(spans - widths),
            *depths,
            *angles,
        ]
    )


def _axis(pixels: Floats, direction: Floats) -> Floats:
    """The long axis of a long hand. A round one has none, and keeps `direction`."""
    axis = np.linalg.matrix_power(np.cov(pixels.T), 3) @ direction
    return np.asarray(axis / np.hypot(*axis))


def _defects(contour: NDArray[np.int32], length: float) -> Floats:
    """The depths of the deepest convexity defects, and how sharply each digs in, from 0 to pi."""
    corners = np.sort(cv2.convexHull(contour, returnPoints=False).ravel())
    found = [(0.0, 0.0)] * _DEFECTS
    twice = np.concatenate([contour, contour])
    for first, last in zip(corners, [*corners[1:], corners[0] + len(contour)], strict=True):
        points = twice[first : last + 1] @ (1, 1j)
        if len(points) < 4 or points[0] == points[-1]:
            continue
        chord = points[-1] - points[0]
        depths = np.abs(((points - points[0]) / chord).imag) * abs(chord) / length
        deepest = points[depths.argmax()]
        angle = abs(np.angle((points[0] - deepest) * np.conj(points[-1] - deepest)))
        found.append((depths.max(), (math.pi - angle) * min(depths.max() / _SHALLOW, 1)))
    return np.sort(found, axis=0)[::-1][:_DEFECTS].T
