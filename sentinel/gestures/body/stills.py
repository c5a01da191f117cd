"""One picture of a person, for an image classifier."""

from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats, Image
from sentinel.gestures.body.window import Kind

SIDE_PX = 128


def encode_still(poses: Sequence[BodyPose], times_s: Floats) -> Image:
    """The latest crop, which is black where there is nobody."""
    crop = poses[-1].crop if poses else None
    if crop is None:
        return np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8)
    return cast(Image, cv2.resize(crop, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA))


_NEEDS = Needs(crop_px=SIDE_PX)
CNN_VOTE = Kind(encode_still, _NEEDS, votes=True)
STILL = Kind(encode_still, _NEEDS, samples=5, window_s=1.0, votes=True)
"""A pose that is held. A few frames vote, so that an arm on its way up decides nothing."""
