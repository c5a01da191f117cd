"""Cuts a hand out of a picture by its colour: the glove's, or the hand's own."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.gloves import Colour, glove_mask
from sentinel.geometry import Floats, Image, Region, pointing
from sentinel.hands.pose import KNUCKLES, WRIST, HandPose
from sentinel.video.frame import Frame

_SIDE_PX, HAND_PX = 160, 56
"""Every hand is cut out at the same size, so that the lengths below suit any distance."""
_MIDDLE = (_SIDE_PX / 2, _SIDE_PX / 2)
_LEAST_AREA_PX, _FURTHEST_PX = 0.04 * HAND_PX**2, 0.6 * HAND_PX
_FINGERS = np.arange(1, 21).reshape(5, 4)
_THICKEST_PX, _AROUND_PX = 10, (7, 16)
"""From the bones: how far flesh may reach, and where the background is sampled."""
_COLOUR_BINS, _COLOUR_RANGES = [12, 40, 40], [0, 256, 68, 188, 68, 188]


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    square: Region
    """The part of the picture that was looked at."""
    mask: Image
    """The square, with 255 on the hand."""
    contour: Floats
    direction: Floats
    """Roughly from the wrist to the fingers, as a unit vector."""


def glove_outline(
    frame: Frame, wrist: Floats, direction: Floats, hand_px: float, colour: Colour
) -> Outline | None:
    """It needs no landmarks, which are often lost on a glove seen edge-on."""
    square = _square(wrist + 0.35 * hand_px * direction, hand_px)
    return _outline(square, glove_mask(frame.crop(square, _SIDE_PX, _SIDE_PX), colour), direction)


def skin_outline(frame: Frame, pose: HandPose) -> Outline | None:
    """The bones have the hand's colours. Where the background shares them, nearness decides."""
    direction = pointing(pose.angle)
    square = _square(pose.centre + 0.1 * pose.length_px * direction, pose.length_px)
    points = (pose.points - (square.x, square.y)) * HAND_PX / pose.length_px + _MIDDLE
    away_px = _distances_from_bones(points)
    rows, columns = np.indices(away_px.shape)
    x, y = points[WRIST]
    is_past_wrist = (columns - x) * direction[0] + (rows - y) * direction[1] > 0

    image = cast(Image, cv2.cvtColor(frame.crop(square, _SIDE_PX, _SIDE_PX), cv2.COLOR_RGB2YCrCb))
    is_around = (away_px > _AROUND_PX[0]) & (away_px < _AROUND_PX[1]) & is_past_wrist
    # A crop is black outside the picture, which is neither hand nor background.
    is_seen = image[..., 0] > 0
    hand = _likelihood(image, (away_px < 1) & is_seen)
    background = _likelihood(image, is_around & is_seen)
    prior = np.clip(1 - away_px / _THICKEST_PX, 0, 1)
    is_hand = (hand * prior > background * (1 - prior)) & is_past_wrist & is_seen
    return _outline(square, 255 * is_hand.astype(np.uint8), direction)


def _square(centre: Floats, hand_px: float) -> Region:
    side = hand_px * _SIDE_PX / HAND_PX
    return Region(centre[0], centre[1], side, side)


def _distances_from_bones(points: Floats) -> Floats:
    joints = points.round().astype(np.int32)
    blank = np.ones((_SIDE_PX, _SIDE_PX), np.uint8)
    cv2.fillConvexPoly(blank, cv2.convexHull(joints[[WRIST, 1, *KNUCKLES]]), (0,))
    cv2.polylines(blank, list(joints[_FINGERS]), False, (0,))
    return np.asarray(cv2.distanceTransform(blank, cv2.DIST_L2, 3), np.float32)


def _likelihood(image: Image, is_sample: NDArray[np.bool_]) -> Floats:
    """How common each pixel's colour is among the samples."""
    channels, mask = [0, 1, 2], is_sample.astype(np.uint8)
    counts = cv2.calcHist([image], channels, mask, _COLOUR_BINS, _COLOUR_RANGES)
    low, high = np.reshape(_COLOUR_RANGES, (3, 2)).T
    bins = ((image.clip(low, high - 1) - low) * _COLOUR_BINS // (high - low)).transpose(2, 0, 1)
    return np.asarray(
        cv2.GaussianBlur(counts[tuple(bins)] / max(mask.sum(), 1), (0, 0), 0.7) + 1e-4
    )


def _outline(square: Region, mask: Image, direction: Floats) -> Outline | None:
    """Of the largest patch that comes near the middle."""
    contours, _ = cv2.findContours(
        cv2.medianBlur(mask, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    near = [
        contour
        for contour in contours
        if cv2.contourArea(contour) >= _LEAST_AREA_PX
        and cv2.pointPolygonTest(contour, _MIDDLE, True) > -_FURTHEST_PX
    ]
    if not near:
        return None
    contour, filled = max(near, key=cv2.contourArea), np.zeros_like(mask)
    cv2.drawContours(filled, [contour], 0, (255,), cv2.FILLED)
    return Outline(square, filled, contour[:, 0].astype(float), direction)
