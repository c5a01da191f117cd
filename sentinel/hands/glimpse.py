"""Keeps sight of a palm by its pixels, for a small part of the cost of reading its landmarks."""

from collections.abc import Callable

import cv2
import numpy as np

from sentinel.geometry import Floats, Image, Region
from sentinel.video.frame import Frame

_PX_PER_LENGTH = 24
_PATCH_PX, _SEARCH_PX = 18, 42
_LEAST_CONTRAST = 4
_LEAST_LIKENESS = 0.7
"""Raising it reads hands more often, and lowering it takes more things for the palm."""


class Glimpse:
    """How the palm at `centre` looks in one frame, and where it has been seen like that since."""

    def __init__(self, frame: Frame, centre: Floats, length_px: float) -> None:
        self._scale = length_px / _PX_PER_LENGTH
        self._patch = self._look(frame, centre, _PATCH_PX)
        self._start = self._place = centre
        self._seen_s = frame.time_s
        self.places: dict[float, Floats | None] = {}
        """By the time of each frame that was searched."""

    @property
    def shift(self) -> Floats:
        return self._place - self._start

    def finds(self, frame: Frame, drift: Callable[[float], Floats]) -> bool:
        """Searches within half a hand of where `drift`, given the seconds since, would take it."""
        if frame.time_s not in self.places:
            expected = self._place + drift(frame.time_s - self._seen_s)
            around = self._look(frame, expected, _SEARCH_PX)
            likeness = cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED)
            _, best, _, corner = cv2.minMaxLoc(likeness)
            self.places[frame.time_s] = None
            # OpenCV finds a featureless patch everywhere.
            if best >= _LEAST_LIKENESS and np.ptp(self._patch) >= _LEAST_CONTRAST:
                offset = np.subtract(corner, (_SEARCH_PX - _PATCH_PX) / 2)
                self._place = self.places[frame.time_s] = expected + self._scale * offset
                self._seen_s = frame.time_s
        return self.places[frame.time_s] is not None

    def _look(self, frame: Frame, centre: Floats, side_px: int) -> Image:
        side = side_px * self._scale
        return frame.grey(Region(centre[0], centre[1], side, side), side_px, side_px)
