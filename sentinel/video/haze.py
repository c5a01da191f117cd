"""Lifts the veil of smoke or fog for the person detector. Hands read no better without it."""

import cv2
import numpy as np

from sentinel.geometry import Image, Region
from sentinel.video.frame import Frame

_SHADOWS, _RANGE = 70, 80
"""A veiled picture has nothing darker than the first level, and spans fewer than the second."""
_CELLS, _BILLOW_CELLS = 16, 1.5
_REMOVED = 0.8
"""The share of the slow changes in brightness that is taken for the veil's."""
_CONTRAST, _MAX_GAIN = 100, 6.0


def unveiled(frame: Frame) -> Frame:
    """The same frame, unless the whole of it is veiled."""
    return _Unveiled(frame) if frame.counts is None and _is_veiled(frame.planes.y) else frame


class _Unveiled(Frame):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.time_s, frame.width, frame.height, lambda: frame.planes)

    def crop(self, region: Region, width: int, height: int) -> Image:
        return _unveil(super().crop(region, width, height))


def _is_veiled(luma: Image) -> bool:
    step = max(len(luma) // 24, 1)
    levels = np.sort(luma[::step, ::step], axis=None)
    darkest, lightest = levels[[len(levels) // 100, -1 - len(levels) // 100]].tolist()
    return bool(darkest > _SHADOWS and lightest - darkest < _RANGE)


def _unveil(image: Image) -> Image:
    """Evens out the billows and stretches what is left. Black is outside the picture."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    is_inside = grey > _SHADOWS / 2
    if not is_inside.any():
        return image
    mean = float(grey[is_inside].mean())
    filled = np.where(is_inside, grey, np.float32(mean))
    cells = cv2.resize(filled, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    billows = cv2.resize(cv2.GaussianBlur(cells, (0, 0), _BILLOW_CELLS), grey.shape[::-1])
    detail = (image - (mean + _REMOVED * (billows - mean))[..., None]) * is_inside[..., None]
    contrast = np.percentile(abs(detail[::4, ::4]), 99)
    gain = np.clip(_CONTRAST / max(contrast, 1), 1, _MAX_GAIN)
    return np.asarray(np.clip(128 + float(gain) * detail, 0, 255), np.uint8)
