"""Notices that a camera has been turned or zoomed."""

import cv2
import numpy as np

from sentinel.geometry import Floats, Image

WIDTH_PX = 160
"""Of the pictures that it compares."""

_BLUR_PX = 1.5
"""Raising it forgives more shaking, and misses smaller turns."""
_LEAST_AGREEMENT = 0.25
_STEADY_LOOKS = 5


class Aim:
    """Compares which spots are brighter than their surroundings, which light hardly changes."""

    def __init__(self) -> None:
        self._known: Floats | None = None
        self._candidate: Floats | None = None
        self._steady_looks = 0

    def has_changed(self, image: Image) -> bool:
        """True once another view has held still, which noise and darkness never do."""
        view = _pattern(image)
        if self._known is not None and _match(self._known, view):
            self._known, self._candidate = view, None
            return False
        if self._candidate is None or not _match(self._candidate, view):
            self._candidate, self._steady_looks = view, 0
        self._steady_looks += 1
        if self._steady_looks < _STEADY_LOOKS:
            return False
        is_first = self._known is None
        self._known, self._candidate = view, None
        return not is_first


def _pattern(image: Image) -> Floats:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    edges = cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), _BLUR_PX), cv2.CV_32F)
    return np.sign(edges).astype(np.float64)


def _match(one: Floats, other: Floats) -> bool:
    return one.shape == other.shape and float(np.mean(one * other)) >= _LEAST_AGREEMENT
