"""A cheap sample of a picture, for telling whether it is blank or has been seen before."""

import numpy as np

from sentinel.geometry import Image

_ROWS = 108
_CAPTION_SHARE = 0.13
"""Of the height, at the top and at the bottom, where cameras print their name and a clock."""


def sample_of(luma: Image) -> Image:
    height = len(luma)
    margin, step = int(_CAPTION_SHARE * height), max(height // _ROWS, 1)
    return np.ascontiguousarray(luma[margin : height - margin : step, ::step])
