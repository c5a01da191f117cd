"""Brightens and smooths the dark parts of a picture for the models. Evidence is never altered.

benchmarks/enhancement.py chose this. Nothing that it tried helped with blur or pixelation.
"""

from typing import cast

import cv2
import numpy as np

from sentinel.geometry import Box, Image, Region
from sentinel.video.frame import Frame

_DARK, _TARGET = 90, 150
"""An image whose highlights are below the first level has them raised to the second."""
_MAX_GAIN = 6.0
_LUMA_SMOOTHING_PX, _CHROMA_SMOOTHING_PX = 0.65, 2.0
"""In the camera's pixels. Colour is the noisier in the dark, and fingers show in the brightness."""


def enhance(image: Image, zoom: float) -> Image:
    """`zoom` is how many of the image's pixels span one of the camera's."""
    highlight = _highlight(image[::6, ::6])
    if highlight >= _DARK:
        return image
    bright = cv2.convertScaleAbs(image, alpha=min(_TARGET / max(highlight, 1), _MAX_GAIN))
    luma, *chroma = cv2.split(cv2.cvtColor(bright, cv2.COLOR_RGB2YCrCb))
    planes = [cv2.GaussianBlur(luma, (0, 0), _LUMA_SMOOTHING_PX * zoom)]
    planes += [cv2.GaussianBlur(plane, (0, 0), _CHROMA_SMOOTHING_PX * zoom) for plane in chroma]
    return cast(Image, cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2RGB))


def is_dark(frame: Frame, box: Box) -> bool:
    """Whether hands there would need enhancing, which makes them much harder to read."""
    return _highlight(frame.crop(Region.of(box), 32, 32)) < _DARK


def _highlight(image: Image) -> int:
    samples = image.max(axis=2).ravel()
    rank = int(0.98 * len(samples))
    return int(np.partition(samples, rank)[rank])


class EnhancedFrame(Frame):
    """The same picture, whose crops are enhanced where they need it."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(
            frame.time_s, frame.width, frame.height, lambda: frame.planes, frame.counts
        )

    def crop(self, region: Region, width: int, height: int) -> Image:
        return enhance(super().crop(region, width, height), width / region.width)
