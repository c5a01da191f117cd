"""Shows gloves to the hand models in the colour of skin. They seldom find a hand that is blue."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.gloves import Colour
from sentinel.geometry import Image, Region
from sentinel.video.frame import Frame

_SKIN = (205, 150, 122)
_HUE_WIDTH = 0.5
"""In radians."""
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class SkinnedFrame(Frame):
    """The same picture, whose crops have skin in place of `colour`."""

    def __init__(self, frame: Frame, colour: Colour) -> None:
        super().__init__(
            frame.time_s, frame.width, frame.height, lambda: frame.planes, frame.counts
        )
        self._frame = frame
        self._colour = colour

    def crop(self, region: Region, width: int, height: int) -> Image:
        """A pixel moves by its share of the glove's colour, which keeps shading and soft edges."""
        image = self._frame.crop(region, width, height)
        relative = _chroma(image) / _chroma(np.array([[self._colour]], np.uint8))
        share = relative.real.clip(0, 1.2) * np.exp(-((np.angle(relative) / _HUE_WIDTH) ** 2))
        change = np.subtract(_SKIN, self._colour, dtype=np.float32)
        # The models read the hand better if its brightness is left alone.
        change -= change @ _LUMA
        return cast(Image, (image + share[..., None] * change).clip(0, 255).astype(np.uint8))


def _chroma(image: Image) -> NDArray[np.complex64]:
    """Its angle is the hue."""
    _, red, blue = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb).astype(np.float32) - 128)
    return np.asarray(blue + 1j * red, np.complex64)
