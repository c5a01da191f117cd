"""One picture of a person, for an image classifier."""

from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats, Image
from sentinel.gestures.body.window import Kind

SIDE_PX = 96
_REACH_SHARE = 0.75
SQUARE_PX = round(SIDE_PX / _REACH_SHARE)


def encode_still(poses: Sequence[BodyPose], times_s: Floats) -> Image:
    """The latest crop, which is black where there is nobody."""
    crop = poses[-1].crop if poses else None
    if crop is None:
        return np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8)
    return within_reach(crop, SIDE_PX)


def within_reach(square: Image, side_px: int) -> Image:
    """The part of a body's square that the arms can reach, which is about half of its pixels."""
    kept_px = round(_REACH_SHARE * len(square))
    left = (len(square) - kept_px) // 2
    part = square[:kept_px, left : left + kept_px]
    return cast(Image, cv2.resize(part, (side_px, side_px), interpolation=cv2.INTER_AREA))


_NEEDS = Needs(crop_px=SQUARE_PX)
CNN_VOTE = Kind(encode_still, _NEEDS, votes=True)
STILL = Kind(encode_still, _NEEDS, samples=5, window_s=1.0, votes=True)
"""A pose that is held. A few frames vote, so that an arm on its way up decides nothing."""
