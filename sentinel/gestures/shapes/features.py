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
    "tilt": (0.31, 0.43),
    "length": (0.14, 0.2),
    "elongation": (0.52, 0.38),
    "solidity": (0.05, 0.25),
    "hull_elongation": (0.26, 0.38),
    "raggedness": (0.27, 0.44),
    "balance": (0.06, 0.07),
    "rise": (0.11, 0.05),
    "lean": (0.08, 0.11),
    "bluntness": (0.14, 0.59),
    "width_1": (0.05, 0.2),
    "width_2": (0.11, 0.1),
    "width_3": (0.17, 0.16),
    "width_4": (0.07, 0.11),
    "width_5": (0.1, 0.24),
    "gap_1": (0.1, 0.07),
    "gap_2": (0.1, 0.05),
    "gap_3": (0.1, 0.07),
    "gap_4": (0.13, 0.23),
    "gap_5": (0.12, 0.21),
    "defect_1": (0.11, 0.26),
    "defect_2": (0.11, 0.32),
    "defect_3": (0.13, 0.27),
    "defect_4": (0.15, 0.19),
    "dig_1": (0.53, 0.72),
    "dig_2": (1.08, 1.37),
    "dig_3": (1.32, 1.75),
    "dig_4": (1.46, 0.88),
}
"""Each with its least deviation, in a glove and bare: what another day, place or distance adds.

They were fitted to simulated gloves and to photographs of hands, so that the ratio of two
similarities is about the odds between the two shapes.
"""


def least_deviations(*, gloved: bool) -> Floats:
    return np.array([in_glove if gloved else bare for in_glove, bare in FEATURES.values()])


def measure(outline: Outline) -> Floats:
    """The `FEATURES`, in their order. docs/hand-shapes.md says what each is."""
    pixels = np.argwhere(outline.mask)[:, ::-1].astype(float)
    pixels -= pixels.mean(axis=0)
    axis = _axis(pixels, outline.direction)
    along, across = pixels @ axis, pixels @ (-axis[1], axis[0])
    length = np.ptp(along) + 1
    contour = outline.contour.astype(np.int32)
    hull = cv2.convexHull(contour)
    bands = np.minimum((along - along.min()) / length * _BANDS, _BANDS - 1).astype(int)
    widths = np.bincount(bands, minlength=_BANDS) * _BANDS / length**2
    # How wide each band would be if its pixels were spread evenly. It is wider where it has gaps.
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
            math.log(widths[-1] / widths.mean()),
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
        # cv2.convexityDefects refuses an outline that touches itself, as thin fingers' often do.
        points = twice[first : last + 1] @ (1, 1j)
        if len(points) < 4 or points[0] == points[-1]:
            continue
        chord = points[-1] - points[0]
        depths = np.abs(((points - points[0]) / chord).imag) * abs(chord) / length
        deepest = points[depths.argmax()]
        angle = abs(np.angle((points[0] - deepest) * np.conj(points[-1] - deepest)))
        found.append((depths.max(), (math.pi - angle) * min(depths.max() / _SHALLOW, 1)))
    return np.sort(found, axis=0)[::-1][:_DEFECTS].T
