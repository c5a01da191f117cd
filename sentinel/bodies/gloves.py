"""Finds gloves of one vivid colour."""

import colorsys
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.trunk import ELBOWS, SURE, WRISTS
from sentinel.detection.people import Joint
from sentinel.geometry import Floats, Image, Region
from sentinel.video.frame import Frame

Colour = tuple[int, int, int]

_HUE_DEG = 16
_LEAST_SATURATION_SHARE, _LEAST_VALUE = 0.76, 40
_VIVID_SKIN, _SHADE = 0.6, 0.8
_PX_PER_HAND, _FACE_PX = 14, 6
# In hand lengths. The crop reaches past the elbow, so that a sleeve runs out of it.
_SIDE, _AHEAD, _NEAR = 4, 0.35, 0.85
_AREA = 0.07, 1.2


class _Skin(NamedTuple):
    saturation: float = 0.0
    value: float = 0.0


_UNLIKE = _Skin()


def glove_mask(image: Image, colour: Colour, skin: _Skin = _UNLIKE) -> Image:
    """255 where an RGB picture has that colour, in light or in shade, and 0 elsewhere."""
    _, saturation, _ = colorsys.rgb_to_hsv(*colour)
    hues, saturations, values = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
    least = max(_LEAST_SATURATION_SHARE * saturation, (saturation + skin.saturation) / 2)
    is_vivid = (saturations >= 255 * least) & (values >= max(_LEAST_VALUE, _SHADE * skin.value))
    return np.where(_has_hue(2.0 * hues, colour) & is_vivid, 255, 0).astype("u1")


def is_in_glove(frame: Frame, keypoints: Floats, side: int, hand_px: float, colour: Colour) -> bool:
    """For someone known to wear a pair, whose gloves make one patch when they touch."""
    find = partial(glove_at, frame, keypoints, side, hand_px, colour)
    return find() is not None or find(may_touch=True) is not None


def glove_at(
    frame: Frame,
    keypoints: Floats,
    side: int,
    hand_px: float,
    colour: Colour,
    *,
    may_touch: bool = False,
) -> Floats | None:
    """The middle of the glove at the end of an arm: a patch of the colour, the size of a hand."""
    wrist, elbow = keypoints[WRISTS[side]], keypoints[ELBOWS[side]]
    if wrist[2] < SURE:
        return None
    forearm = (wrist - elbow)[:2]
    x, y = wrist[:2] + _AHEAD * hand_px * forearm / max(float(np.hypot(*forearm)), hand_px)
    region, px = Region(x, y, _SIDE * hand_px, _SIDE * hand_px), _SIDE * _PX_PER_HAND
    mask = glove_mask(frame.crop(region, px, px), colour, _skin(frame, keypoints, hand_px, colour))
    if may_touch and (other := keypoints[WRISTS[1 - side]])[2] >= SURE:
        pixels = region.to_picture((np.indices((px, px)).T.reshape(-1, 2) + 0.5) / px)
        to_own, to_other = (np.hypot(*(pixels - it[:2]).T) for it in (wrist, other))
        mask[(to_other < to_own).reshape(px, px)] = 0
    _, _, stats, middles = cv2.connectedComponentsWithStats(mask)
    for (left, top, width, height, area), middle in zip(stats[1:], middles[1:], strict=True):
        is_inside = min(left, top) > 0 and max(left + width, top + height) < px
        is_near = np.hypot(*(middle - px / 2)) < _NEAR * _PX_PER_HAND
        if is_inside and is_near and _AREA[0] < area / _PX_PER_HAND**2 < _AREA[1]:
            return region.to_picture(middle / px)
    return None


def _skin(frame: Frame, keypoints: Floats, hand_px: float, colour: Colour) -> _Skin:
    """Warm light turns bare skin orange. A glove must then be more vivid than the face."""
    x, y, confidence = keypoints[Joint.NOSE]
    face = frame.crop(Region(x, y, hand_px / 2, hand_px / 2), _FACE_PX, _FACE_PX)
    hue, saturation, value = colorsys.rgb_to_hsv(*np.median(face, axis=(0, 1)))
    is_alike = confidence >= SURE and saturation >= _VIVID_SKIN and _has_hue(360 * hue, colour)
    return _Skin(saturation, value) if is_alike else _UNLIKE


def _has_hue(hues_deg: Floats | float, colour: Colour) -> NDArray[np.bool_]:
    hue, _, _ = colorsys.rgb_to_hsv(*colour)
    return np.asarray(np.abs((hues_deg - 360 * hue + 180) % 360 - 180) <= _HUE_DEG)
