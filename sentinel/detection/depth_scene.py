"""Takes the floor out of a depth picture, and cuts the rest into things that stand apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.video.levels import Counts

Mask = NDArray[np.bool_]

LEAST_HEIGHT_PX = 40

_FLOOR_ROWS, _FLOOR_TRIES = 48, 48
_ON_FLOOR, _ABOVE_FLOOR = 0.03, 0.06
"""In shares of the camera's own height, which a plane gives without knowing the lens."""
_LEAST_FLOOR_SLOPE = 4e-5
"""By how much 1/mm grows over the picture's height. A wall's does not grow."""
_STEP_MM = 110
"""Neighbours that are further apart than this and the noise belong to different things."""
_NOISE_PER_MM = 5e-6
_REACH_MM, _BEHIND_MM = 900, 300
_BRIDGE_SHARE = 0.06
"""Of a thing's height: how wide a hole may part a limb from it."""
_OUTSIDE_PX, _LEAST_IN_FRONT = 4, 0.6
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NO_READING = np.iinfo(np.uint16).max


@dataclass(frozen=True, slots=True, eq=False)
class Cutout:
    """One thing, with a margin of zeros around it."""

    millimetres: Counts
    left: int
    top: int
    goes_on: bool
    """Its lower end is out of the picture, or behind something."""


def noise_mm(millimetres: Counts | Floats) -> Floats:
    """What to expect of a stereo camera, whose error grows with the square of distance."""
    return _NOISE_PER_MM * np.square(millimetres, dtype=np.float32)


def find_floor(millimetres: Counts) -> Floats | None:
    """The plane that gives 1/mm from x, y and 1, with x and y as fractions of the picture."""
    step = max(len(millimetres) // _FLOOR_ROWS, 1)
    coarse = millimetres[::step, ::step].astype(np.float64)
    rows, columns = np.nonzero(coarse)
    height, width = millimetres.shape
    places = np.column_stack([columns * step / width, rows * step / height, np.ones(len(rows))])
    distances = coarse[rows, columns]
    above = coarse[np.maximum(rows - 2, 0), columns] / distances
    receding = np.flatnonzero((above > 1.01) & (above < 1.5))
    if len(receding) < 0.02 * coarse.size:
        return None
    triples = np.random.default_rng(0).choice(receding, (_FLOOR_TRIES, 3))
    planes = (np.linalg.pinv(places[triples]) @ (1 / distances[triples, None]))[..., 0]
    heights = 1 - planes @ places.T * distances
    # Nothing is seen beneath a floor, as it is beneath a table.
    is_on = np.abs(heights) < _ON_FLOOR
    support = is_on[:, receding].sum(axis=1) - (heights < -4 * _ON_FLOOR).sum(axis=1)
    support[planes[:, 1] < np.maximum(_LEAST_FLOOR_SLOPE, np.abs(planes[:, 0]) / 2)] = 0
    if support.max() < 0.015 * coarse.size:
        return None
    floor = receding[is_on[support.argmax(), receding]]
    if np.ptp(places[floor, 0]) < 0.35:
        return None
    return np.asarray(np.linalg.lstsq(places[floor], 1 / distances[floor])[0])


def without_floor(millimetres: Counts, floor: Floats, xs: Floats, ys: Floats) -> Counts:
    """`xs` and `ys` place the columns and rows, as fractions of the whole picture."""
    heights = 1 - (floor[0] * xs + (floor[1] * ys + floor[2])[:, None]) * millimetres
    return np.asarray(millimetres * (heights > _ABOVE_FLOOR), np.uint16)


def mended(millimetres: Counts) -> Counts:
    """Small holes take the distance of what is around them, and single wild readings go."""
    nearness = -millimetres
    closed = cv2.morphologyEx(nearness, cv2.MORPH_CLOSE, _NEIGHBOURS)
    filled = np.where(nearness > 0, nearness, closed)
    return -np.asarray(cv2.medianBlur(filled, 3), np.uint16)


def cut_out(millimetres: Counts) -> Iterator[Cutout]:
    """Each thing that is large enough, with the smaller pieces that are within its reach."""
    readings = np.where(millimetres > 0, millimetres, _NO_READING)
    nearest = np.asarray(cv2.erode(readings, _NEIGHBOURS), np.uint16)
    is_smooth = (millimetres > 0) & (millimetres - nearest < _STEP_MM + noise_mm(nearest))
    _, found, stats, _ = cv2.connectedComponentsWithStats(is_smooth.view(np.uint8), connectivity=4)
    labels, areas = np.asarray(found, np.int32), np.asarray(stats)[:, cv2.CC_STAT_AREA]
    distances = np.bincount(labels.ravel(), millimetres.ravel()) / np.maximum(areas, 1)
    is_free = np.arange(len(areas)) > 0
    for label in np.argsort(-areas):
        x, y, width, height, area = np.asarray(stats)[label].tolist()
        if area < LEAST_HEIGHT_PX**2 / 12:
            return
        if not is_free[label] or height < LEAST_HEIGHT_PX / 2 or width > 2 * height:
            continue
        left, top = max(x - height, 0), max(y - height, 0)
        window = np.s_[top : y + 2 * height, left : x + width + height]
        seed = labels[window] == label
        if not _stands_out(millimetres[window], seed):
            continue
        behind = distances - distances[label]
        is_limb = (areas < area / 3) & (behind > -_REACH_MM) & (behind < _BEHIND_MM)
        # An arm across the body, or a band with no readings, cuts it into an upper and a lower.
        centres = np.asarray(stats)[:, 0] + np.asarray(stats)[:, 2] / 2
        is_half = (np.abs(behind) < _BEHIND_MM) & (np.abs(centres - x - width / 2) < width / 3)
        may_join = is_free & (areas <= area) & (is_limb | is_half)
        pieces = labels[window] * may_join[labels[window]]
        mask, whole = _bridged(millimetres[window], pieces, seed, height)
        is_free[label] = False
        yield _trimmed(whole, mask, distances[label], left, top)


def _stands_out(millimetres: Counts, mask: Mask) -> bool:
    """Whether it hides what is around it. A patch of wall has its outline from what hides it."""
    outlines, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    points = max(outlines, key=len)[:, 0]
    along = np.roll(points, -3, axis=0) - np.roll(points, 3, axis=0)
    outwards = along[:, ::-1] * [-1, 1] / np.hypot(*along.T).clip(1)[:, None]
    x, y = np.rint(points + _OUTSIDE_PX * outwards).astype(int).T
    # Legs may leave by the bottom of the picture.
    is_judged = y < len(mask)
    is_inside = is_judged & (y >= 0) & (x >= 0) & (x < mask.shape[1])
    around = millimetres[y[is_inside], x[is_inside]]
    own = millimetres[points[is_inside, 1], points[is_inside, 0]]
    is_behind = (around == 0) | (around > own + noise_mm(own) + _STEP_MM)
    return bool(is_behind.sum() > _LEAST_IN_FRONT * is_judged.sum())


def _bridged(
    millimetres: Counts, pieces: NDArray[np.integer], seed: Mask, height_px: int
) -> tuple[Mask, Counts]:
    """The numbered pieces that lead to `seed` across small gaps, and the picture without those."""
    side = 2 * round(_BRIDGE_SHARE * height_px / 2 + 0.5) + 1
    reach = np.ones((side, side), np.uint8)
    groups = np.asarray(cv2.connectedComponents(cv2.dilate((pieces > 0).view(np.uint8), reach))[1])
    mask = (pieces > 0) & (groups == groups[seed][0])
    highest = cv2.dilate(np.where(mask, pieces, 0).astype(np.float32), reach)
    lowest = cv2.erode(np.where(mask, pieces, np.inf).astype(np.float32), reach)
    closed = cv2.morphologyEx(millimetres * mask, cv2.MORPH_CLOSE, np.ones((2 * side - 1,) * 2))
    # A hole is filled only between two pieces: against the sky, all but the body is a hole.
    between = cv2.dilate((highest > lowest).view(np.uint8), reach) > 0
    is_bridge = between & (closed > 0) & (millimetres == 0)
    return mask | is_bridge, np.where(is_bridge, closed, millimetres)


def _trimmed(millimetres: Counts, mask: Mask, distance_mm: float, left: int, top: int) -> Cutout:
    """It gets back the rim that was cut where one of its own parts hides another."""
    is_near = (millimetres > max(distance_mm - _REACH_MM, 0)) & (
        millimetres < distance_mm + _BEHIND_MM
    )
    whole = mask | (is_near & (cv2.dilate(mask.view(np.uint8), _NEIGHBOURS) > 0))
    x, y, width, height = cv2.boundingRect(whole.view(np.uint8))
    own = (millimetres * whole)[y : y + height, x : x + width]
    below = millimetres[y + height + 1 :, x : x + width][:1, own[-3:].any(axis=0)]
    goes_on = not below.size or 0 < np.median(below) < distance_mm - _STEP_MM
    return Cutout(np.pad(own, 1), left + x - 1, top + y - 1, bool(goes_on))
