"""Finds palms in a square part of a frame, with MediaPipe's palm detector."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentinel.geometry import Floats, Region
from sentinel.inference.runtime import image_network
from sentinel.inference.ssd import Anchors
from sentinel.video.frame import Frame

_INPUT_PX = 192
_MIN_SCORE = 0.25
_HAND_LENGTHS_PER_BOX = 2.05
_WRIST, _MIDDLE_KNUCKLE = 0, 2


@dataclass(frozen=True, slots=True)
class Palm:
    centre: Floats
    length_px: float
    """Of the whole hand."""
    angle: float


class PalmDetector:
    def __init__(self, path: Path) -> None:
        self._network = image_network(path)
        self._anchors = Anchors(_INPUT_PX, {8: 2, 16: 6})

    def find(self, frame: Frame, square: Region) -> list[Palm]:
        """The palms in an unturned square of up to about seven hand lengths, best first."""
        offsets, logits = self._network(frame.crop(square, _INPUT_PX, _INPUT_PX)[None])
        palms = []
        for hit in self._anchors.decode(offsets, logits, _MIN_SCORE):
            across, down = hit.points[_MIDDLE_KNUCKLE] - hit.points[_WRIST]
            length_px = _HAND_LENGTHS_PER_BOX * hit.box.width * square.width
            centre = square.to_picture(np.array(hit.box.centre))
            palms.append(Palm(centre, length_px, math.atan2(across, -down)))
        return palms
