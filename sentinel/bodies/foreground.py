"""What differs from the background, by OpenCV's MOG2 on a shrunken picture.

Recognisers learn from clips that start with the person in place, and then run on cameras that have
watched for months. Three choices give both nearly the same masks. The model learns at one rate
from its first frame, where OpenCV's own would start fast and slow down. It starts with the
variance that a quiet pixel ends up with. And whatever keeps still is background after half a
second, so the ghost of where somebody first stood is soon gone.
"""

import math
from collections import deque
from typing import cast

import cv2
import numpy as np

from sentinel.geometry import Image, Region
from sentinel.hands.recent import LOOK_BACK_S
from sentinel.video.frame import Frame, Planes

_HISTORY_FRAMES, _VARIANCE_THRESHOLD = 150, 40
_HISTORY_S = _HISTORY_FRAMES / 30
"""The paper counts frames, and its colour camera gave 30 a second."""
_QUIET_VARIANCE = 6.0
_LONGEST_SIDE_PX = 480
_EVERY_S = 0.075


class Foreground:
    def __init__(self) -> None:
        self._model = cv2.createBackgroundSubtractorMOG2(
            _HISTORY_FRAMES, _VARIANCE_THRESHOLD, detectShadows=False
        )
        self._model.setVarInit(_QUIET_VARIANCE)
        self._model.setVarMin(_QUIET_VARIANCE)
        self._masks: deque[Frame] = deque()

    def watch(self, frame: Frame) -> None:
        last = self._masks[-1] if self._masks else None
        is_same_view = last is not None and last.box == frame.box
        passed_s = frame.time_s - last.time_s if last and is_same_view else math.inf
        if passed_s < _EVERY_S:
            return
        # At a rate of 1 the model starts afresh, and would call the whole picture foreground.
        rate = min(passed_s / _HISTORY_S, 1)
        mask = np.asarray(self._model.apply(_shrunken(frame), learningRate=rate), np.uint8)
        if rate == 1:
            mask[:] = 0
        planes = Planes(mask, mask, mask, frame.planes.to_rgb)
        self._masks.append(Frame(frame.time_s, frame.width, frame.height, lambda: planes))
        while frame.time_s - self._masks[0].time_s > LOOK_BACK_S + _EVERY_S:
            self._masks.popleft()

    def mask(self, time_s: float, region: Region, side_px: int) -> Image:
        """255 where `region` differed at the kept moment nearest to `time_s`, and 0 elsewhere."""
        if not self._masks:
            return np.zeros((side_px, side_px), np.uint8)
        nearest = min(self._masks, key=lambda mask: abs(mask.time_s - time_s))
        shares = nearest.grey(region, side_px, side_px)
        return cast(Image, cv2.threshold(shares, 127, 255, cv2.THRESH_BINARY)[1])


def _shrunken(frame: Frame) -> Image:
    """With its colour, since a sleeve is often as bright as the wall behind it."""
    scale = min(_LONGEST_SIDE_PX / max(frame.width, frame.height), 1)
    size = math.ceil(frame.width * scale), math.ceil(frame.height * scale)
    luma = frame.grey(Region.of(frame.box), *size)
    chroma = (cv2.resize(plane, size) for plane in (frame.planes.cb, frame.planes.cr))
    return cast(Image, cv2.merge([luma, *chroma]))
