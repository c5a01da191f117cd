"""Finds palms in a square part of a frame, with MediaPipe's palm detector."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentinel.geometry import Floats, Region, angle_of
from sentinel.inference.runtime import image_network
from sentinel.inference.ssd import Anchors
from sentinel.video.frame import Frame

PALM_MODEL = "palm_detection_lite.tflite"

_SIZES_PX = (128, 160)
_PX_PER_HAND = 24
"""The model was made for 192 px, but finds a hand of this length nearly as well in less."""
_MIN_SCORE = 0.25
_HAND_LENGTHS_PER_BOX = 2.05
_WRIST, _MIDDLE_KNUCKLE = 0, 2


@dataclass(frozen=True, slots=True)
class Palm:
    centre: Floats
    length_px: float
    """Of the whole hand."""
    angle: float
    score: float = 1.0


class PalmDetector:
    def __init__(self, path: Path) -> None:
        self._networks = {px: image_network(path, side_px=px) for px in _SIZES_PX}
        self._anchors = {px: Anchors(px, {8: 2, 16: 6}) for px in _SIZES_PX}

    def find(self, frame: Frame, square: Region, hand_px: float | None = None) -> list[Palm]:
        """The palms in an unturned square of up to about seven hand lengths, best first.

        It costs less where the hands are known to be about `hand_px` long, and large.
        """
        wanted_px = _PX_PER_HAND * square.width / hand_px if hand_px else math.inf
        px = next((px for px in _SIZES_PX if px >= wanted_px), _SIZES_PX[-1])
        offsets, logits = self._networks[px](frame.crop(square, px, px)[None])
        palms = []
        for hit in self._anchors[px].decode(offsets, logits, _MIN_SCORE):
            angle = angle_of(hit.points[_MIDDLE_KNUCKLE] - hit.points[_WRIST])
            length_px = _HAND_LENGTHS_PER_BOX * hit.box.width * square.width
            centre = square.to_picture(np.array(hit.box.centre))
            palms.append(Palm(centre, length_px, angle, hit.score))
        return palms
