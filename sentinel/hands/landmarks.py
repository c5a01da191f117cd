"""Reads one hand from a full-resolution crop, with MediaPipe's landmark model."""

import math
from pathlib import Path

from sentinel.geometry import Floats, Region
from sentinel.hands.pose import HandPose
from sentinel.inference.runtime import image_network
from sentinel.video.frame import Frame

LANDMARK_MODEL = "hand_landmark_lite.tflite"

_INPUT_PX = 224
# In hand lengths. The model loses a small hand that does not fill its crop, so these are tighter
# than MediaPipe's own, and a fist gets a tighter one still.
_OPEN_SIDE, _CLOSED_SIDE = 1.5, 1.2
_AHEAD = 0.12
_KEPT_SIDE = 2.0

CLOSED_SHRINKAGE = 0.9
"""How much smaller the model reads a hand in the tighter crop."""


class LandmarkReader:
    def __init__(self, path: Path, keep_crop_px: int = 0) -> None:
        self._keep_crop_px = keep_crop_px
        self._network = image_network(path)

    def read(
        self, frame: Frame, palm: Floats, length_px: float, angle: float, *, closed: bool = False
    ) -> HandPose:
        """The hand expected with its palm at `palm`. Its `presence` tells whether it is there."""
        ahead, side = _AHEAD * length_px, (_CLOSED_SIDE if closed else _OPEN_SIDE) * length_px
        x, y = palm[0] + ahead * math.sin(angle), palm[1] - ahead * math.cos(angle)
        region = Region(x, y, side, side, angle)
        coordinates, presence, *_ = self._network(frame.crop(region, _INPUT_PX, _INPUT_PX)[None])
        points = region.to_picture(coordinates.reshape(21, 3)[:, :2] / _INPUT_PX)
        crop = None
        if size := self._keep_crop_px:
            kept = Region(x, y, _KEPT_SIDE * length_px, _KEPT_SIDE * length_px)
            crop = frame.crop(kept, size, size)
        return HandPose(frame.time_s, points, presence.item(), crop)
