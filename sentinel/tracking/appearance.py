"""What someone is wearing, as colour histograms of bands down the middle of their box."""

import math

import cv2
import numpy as np

from sentinel.geometry import Box, Floats, Region
from sentinel.video.frame import Frame

_BANDS = 3
_CROP_PX = (8, 24)
_LEVELS = np.linspace(0, 255, 6), np.linspace(98, 158, 5), np.linspace(98, 158, 5)
"""Bin centres for Y, Cr and Cb. Clothes are seldom vivid, so chroma is binned near grey."""

_SHARES = [
    np.stack([np.interp(np.arange(256), levels, unit) for unit in np.eye(len(levels))], axis=1)
    for levels in _LEVELS
]
"""How each value is shared between neighbouring bins, so a slight change of light stays slight."""


def describe(frame: Frame, box: Box) -> Floats | None:
    """A unit vector, or nothing for a box outside the picture."""
    box = box.intersection(frame.box)
    if box.area < 1:
        return None
    # The sides and ends of a box are mostly background.
    middle = Region(*box.centre, box.width * 0.5, box.height * 0.75)
    pixels = cv2.cvtColor(frame.crop(middle, *_CROP_PX), cv2.COLOR_RGB2YCrCb)
    bands = pixels.astype(np.intp).reshape(_BANDS, -1, 3)
    shares = [table[bands[..., channel]] for channel, table in enumerate(_SHARES)]
    histograms: Floats = np.einsum("bpi,bpj,bpk->bijk", *shares).ravel()
    histograms /= histograms.sum()
    return np.sqrt(histograms)


def blend(remembered: Floats, seen: Floats, weight: float) -> Floats:
    """Mixes the histograms, giving `weight` to the one just seen."""
    return np.sqrt((1 - weight) * remembered**2 + weight * seen**2)


def distance(one: Floats, other: Floats) -> float:
    """The Hellinger distance: 0 for the same colours, 1 for none in common."""
    return math.sqrt(max(1 - float(one @ other), 0.0))
