"""Finds a figure's hands: the points of its arms that are farthest along them from the body."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from skimage.graph import MCP_Geometric

from sentinel.detection.depth_figure import BEFORE_FACE_MM, HIPS, NECK, Figure
from sentinel.detection.depth_scene import Mask
from sentinel.geometry import Floats

SIDES = (1, -1)
"""The person's own left and right, when they face the camera."""

_IN_FRONT_MM = 90
_STATURE_MM = 1720
# In statures.
_HALF_HEAD, _HALF_TRUNK = 0.075, (0.1, 0.14)
_TIP_TO_WRIST, _TIP_TO_ELBOW = 0.06, 0.23
_LOWEST_HAND, _SMALLEST_LIMB = 0.62, 0.035
_FARTHEST_ROOT, _EITHER_SIDE = 0.7, 0.07
_CLEAR_OF_TRUNK = 0.05


class Arm(NamedTuple):
    elbow: Floats
    wrist: Floats
    is_seen: bool
    """Otherwise it is taken to hang against the body."""


@dataclass(frozen=True, slots=True, eq=False)
class _Limb:
    """A patch that stands out from the body, and the ways along it from one shoulder."""

    number: int
    points: Floats
    ways: MCP_Geometric
    along: Floats
    forward: Floats


def find_arms(figure: Figure) -> list[Arm]:
    """One for each of `SIDES`."""
    patches = np.asarray(cv2.connectedComponents(_beyond_body(figure).view(np.uint8))[1])
    left, right = (_longest_limb(figure, patches, side) for side in SIDES)
    if left and right and left.number == right.number:
        # Arms that meet have crossed, so each hand is the end on the other's side.
        along = np.minimum(left.along, right.along) + left.forward
        ends = [along - 0.6 * side * left.points[:, 0] for side in SIDES]
        return [_arm(figure, *each) for each in zip(SIDES, (left, right), ends, strict=True)]
    return [
        _arm(figure, side, limb, limb.along + 1.5 * limb.forward)
        if limb
        else _hanging(figure, side)
        for side, limb in zip(SIDES, (left, right), strict=True)
    ]


def _half_trunk(figure: Figure) -> float:
    return float(np.clip(1.1 * figure.trunk_radius, *np.multiply(_HALF_TRUNK, figure.stature)))


def _beyond_body(figure: Figure) -> Mask:
    """What is outside the contour of a head and trunk, or well in front of them."""
    ys, xs = np.ogrid[: figure.mask.shape[0], : figure.mask.shape[1]]
    head = (np.abs(xs - figure.head_x) < _HALF_HEAD * figure.stature) & (ys > figure.y(-0.02))
    trunk = (np.abs(xs - figure.trunk_x) < _half_trunk(figure)) & (ys > figure.y(NECK))
    # A face juts out, and so does a knee.
    needed_mm = np.where(ys < figure.y(NECK + 0.03), BEFORE_FACE_MM, _IN_FRONT_MM)
    in_front = (figure.forward_mm > needed_mm) & (ys < figure.y(HIPS))
    return np.asarray(figure.mask & (in_front | ~(head | trunk)) & (ys < figure.y(_LOWEST_HAND)))


def _longest_limb(figure: Figure, patches: np.ndarray, side: int) -> _Limb | None:
    areas = np.bincount(patches.ravel())
    numbers = np.flatnonzero(areas[1:] > (_SMALLEST_LIMB * figure.stature) ** 2) + 1
    limbs = filter(None, (_limb(figure, patches == n, int(n), side) for n in numbers))
    return max(limbs, key=lambda limb: (limb.along + limb.forward).max(), default=None)


def _limb(figure: Figure, patch: Mask, number: int, side: int) -> _Limb | None:
    """None unless it starts from this side's shoulder, as far as can be told."""
    points = np.argwhere(patch)[:, ::-1].astype(np.float64)
    forward = figure.forward_mm[patch].clip(0) * figure.stature / _STATURE_MM
    own, other = (
        np.linalg.norm(points - figure.shoulder(each), axis=1) + 2.5 * forward
        for each in (side, -side)
    )
    farthest = min(_FARTHEST_ROOT * figure.stature, other.min() + _EITHER_SIDE * figure.stature)
    if own.min() > farthest or points[:, 1].min() > figure.y(HIPS - 0.05):
        return None
    ways = MCP_Geometric(np.where(patch, 1.0, -1.0))
    along = ways.find_costs([tuple(points[own.argmin(), ::-1].astype(int))])[0][patch]
    return _Limb(number, points, ways, along, forward)


def _arm(figure: Figure, side: int, limb: _Limb, farness: Floats) -> Arm:
    end = int(farness.argmax())
    tip, stature = limb.points[end], figure.stature
    is_clear = abs(tip[0] - figure.trunk_x) > _half_trunk(figure) + _CLEAR_OF_TRUNK * stature
    is_in_front = limb.forward[end] > _IN_FRONT_MM * stature / _STATURE_MM
    if not (is_clear or is_in_front or tip[1] < figure.y(NECK - 0.04)):
        return _hanging(figure, side)
    way = np.array(limb.ways.traceback(tuple(tip[::-1].astype(int))))[::-1, ::-1]
    from_tip = np.concatenate([[0], np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum()])
    wrist, elbow = (
        _middle(limb, way[np.abs(from_tip - share * stature).argmin()], stature)
        for share in (min(_TIP_TO_WRIST, from_tip[-1] / stature / 3), _TIP_TO_ELBOW)
    )
    if from_tip[-1] < 0.6 * _TIP_TO_ELBOW * stature:
        elbow = (_hanging(figure, side).elbow + elbow) / 2
    return Arm(elbow, wrist, is_seen=True)


def _middle(limb: _Limb, point: Floats, stature: float) -> Floats:
    """The shortest way hugs the contour."""
    is_near = np.linalg.norm(limb.points - point, axis=1) <= 0.04 * stature
    return np.asarray(limb.points[is_near].mean(axis=0))


def _hanging(figure: Figure, side: int) -> Arm:
    shoulder, stature = figure.shoulder(side), figure.stature
    elbow, wrist = (shoulder + np.array([0.02 * side, down]) * stature for down in (0.17, 0.32))
    return Arm(elbow, wrist, is_seen=False)
