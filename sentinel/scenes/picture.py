"""A frame as a scene classifier sees it, in training and in use."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Image, Region
from sentinel.video.frame import Frame

SIDE_PX = 224
_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
"""ImageNet's, which the Places365 networks use too."""
_THUMBNAIL_PX = 32
_BLACK = 20
_DETAIL = 1.0
_TELLING_PERCENT = 20
"""Less of the picture than this may be only a clock, a caption or a lamp."""


def picture_of(frame: Frame, side_px: int = SIDE_PX) -> Image:
    """All of it, squeezed into a square, since water at its edge matters too."""
    return frame.crop(Region.of(frame.box), side_px, side_px)


def as_input(picture: Image) -> NDArray[np.float32]:
    """A batch of one, with its channels first."""
    levels = (picture - _MEAN) / _DEVIATION
    return np.ascontiguousarray(levels.transpose(2, 0, 1)[None], np.float32)


def is_blank(picture: Image) -> bool:
    """Black, or as smooth as fog or a covered lens. A network would still name a scene."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    small = cv2.resize(grey, (_THUMBNAIL_PX, _THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
    detail = np.abs(small - cv2.blur(small, (3, 3)))
    level, most_detail = np.percentile([small, detail], 100 - _TELLING_PERCENT, axis=(1, 2))
    return bool(level < _BLACK or most_detail < _DETAIL)
