"""Finds the parts of the picture that have changed, on a thumbnail of its brightness."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from sentinel.geometry import Box, Image
from sentinel.video.frame import Frame

_THUMBNAIL_PX = 320
_EVERY_S = 0.16
_MIN_DIFFERENCE = 6
_MAX_NOISE = 4
_MIN_CELLS = 4
_JOIN = np.ones((5, 5), np.uint8)


class MotionDetector:
    """Gathers change from one `take` to the next, so that a movement cannot hide in step."""

    def __init__(self) -> None:
        self._previous: Image = np.zeros((0, 0), np.uint8)
        self._changed: Image = self._previous
        self._seen_s = -math.inf
        self._cell_px = 1.0

    def watch(self, frame: Frame) -> None:
        if frame.time_s - self._seen_s < _EVERY_S:
            return
        self._seen_s = frame.time_s
        self._cell_px = max(frame.width, frame.height) / _THUMBNAIL_PX
        size = math.ceil(frame.width / self._cell_px), math.ceil(frame.height / self._cell_px)
        # Sampling to twice the size and averaging from there reads a fraction of the pixels.
        twice = 2 * size[0], 2 * size[1]
        sampled = cv2.resize(frame.planes.y, twice, interpolation=cv2.INTER_NEAREST)
        thumbnail = np.asarray(cv2.resize(sampled, size, interpolation=cv2.INTER_AREA), np.uint8)
        if thumbnail.shape == self._previous.shape:
            difference = cv2.absdiff(thumbnail, self._previous)
            # Sensor noise raises the whole picture's difference a little. Lights raise it a lot.
            noise = min(_median(difference[::4, ::4]), _MAX_NOISE)
            threshold = _MIN_DIFFERENCE + 4 * noise
            self._changed |= difference > threshold
        else:
            self._changed = np.zeros_like(thumbnail)
        self._previous = thumbnail

    def take(self) -> list[Box]:
        """The patches that changed since the last call, the most changed first."""
        joined = cv2.morphologyEx(self._changed, cv2.MORPH_CLOSE, _JOIN)
        self._changed[:] = 0
        patches = np.asarray(cv2.connectedComponentsWithStats(joined)[2][1:])
        return [
            Box(*(self._cell_px * edge for edge in (x, y, x + width, y + height)))
            for x, y, width, height, cells in patches[np.argsort(-patches[:, 4])[:50]].tolist()
            if cells >= _MIN_CELLS
        ]


def _median(levels: MatLike) -> int:
    """By counting, in a fifth of the time that sorting takes."""
    return int(
        np.searchsorted(np.bincount(np.asarray(levels, np.uint8).ravel()).cumsum(), levels.size / 2)
    )
