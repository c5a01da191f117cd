"""Finds gloves of one vivid colour."""

import colorsys

import cv2
import numpy as np

from sentinel.bodies.trunk import ELBOWS, SURE, WRISTS
from sentinel.geometry import Floats, Image, Region
from sentinel.video.frame import Frame

Colour = tuple[int, int, int]

_HUE_DEG = 16
_LEAST_SATURATION_SHARE, _LEAST_VALUE = 0.76, 40
_PX_PER_HAND = 14
# In hand lengths. The crop reaches past the elbow, so that a sleeve runs out of it.
_SIDE, _AHEAD, _NEAR = 4, 0.35, 0.85
_AREA = 0.07, 1.2


def glove_mask(image: Image, colour: Colour) -> Image:
    """255 where an RGB picture has that colour, in light or in shade, and 0 elsewhere."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*colour)
    hues, saturations, values = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
    off_deg = np.abs((2.0 * hues - 360 * hue + 180) % 360 - 180)
    is_vivid = saturations >= 255 * _LEAST_SATURATION_SHARE * saturation
    return np.where((off_deg <= _HUE_DEG) & is_vivid & (values >= _LEAST_VALUE), 255, 0).astype(
        "u1"
    )


def glove_at(
    frame: Frame, keypoints: Floats, side: int, hand_px: float, colour: Colour
) -> Floats | None:
    """The middle of the glove at the end of an arm: a patch of the colour, the size of a hand."""
    wrist, elbow = keypoints[WRISTS[side]], keypoints[ELBOWS[side]]
    if wrist[2] < SURE:
        return None
    forearm = (wrist - elbow)[:2]
    x, y = wrist[:2] + _AHEAD * hand_px * forearm / max(float(np.hypot(*forearm)), hand_px)
    region, px = Region(x, y, _SIDE * hand_px, _SIDE * hand_px), _SIDE * _PX_PER_HAND
    mask = glove_mask(frame.crop(region, px, px), colour)
    _, _, stats, middles = cv2.connectedComponentsWithStats(mask)
    for (left, top, width, height, area), middle in zip(stats[1:], middles[1:], strict=True):
        is_inside = min(left, top) > 0 and max(left + width, top + height) < px
        is_near = np.hypot(*(middle - px / 2)) < _NEAR * _PX_PER_HAND
        if is_inside and is_near and _AREA[0] < area / _PX_PER_HAND**2 < _AREA[1]:
            return region.to_picture(middle / px)
    return None
