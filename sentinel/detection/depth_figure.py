"""Finds the trunk, head and feet in a cut-out, or that it is not shaped like a person."""

from dataclasses import dataclass

import cv2
import numpy as np

from sentinel.detection.depth_scene import Mask, noise_mm
from sentinel.geometry import Floats
from sentinel.video.levels import Counts

# In statures, from the top of the head.
HEAD, NECK, SHOULDERS, HIPS, ANKLES = 0.07, 0.14, 0.19, 0.52, 0.95
HALF_SHOULDERS, HALF_HIPS = 0.105, 0.06

BEFORE_FACE_MM = 170

_HEAD_RADII = (0.028, 0.085)
_TRUNK_RADII = (0.055, 0.19)
_THINNEST_NECK, _WIDEST_NECK = 0.15, 0.68
"""In trunk radii. Raising the second admits hoods, and more furniture."""
_WIDEST_COLLAR, _WIDEST_SPAN = 0.075, 1.35
_STATURE_RADII = 12.0


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """Lengths are in the cut-out's pixels."""

    mask: Mask
    forward_mm: Floats
    """How far each pixel is in front of the trunk, beyond what noise explains."""
    trunk_x: float
    trunk_radius: float
    head_x: float
    top: float
    stature: float
    distance_mm: float

    def y(self, share: float) -> float:
        return self.top + share * self.stature

    def shoulder(self, side: int) -> Floats:
        """`side` is 1 for the right of the picture, and -1 for its left."""
        middle = (self.trunk_x + self.head_x) / 2
        return np.array([middle + side * HALF_SHOULDERS * self.stature, self.y(SHOULDERS)])

    def hip(self, side: int) -> Floats:
        return np.array([self.trunk_x + side * HALF_HIPS * self.stature, self.y(HIPS)])

    def foot(self, side: int) -> Floats | None:
        """The contour's extreme point downwards and to that side, unless the legs are hidden."""
        rows, columns = np.nonzero(self.mask)
        extreme = np.argmax(rows + 0.3 * side * columns - 1e6 * (rows < self.y(0.85)))
        if rows[extreme] < self.y(0.85):
            return None
        inwards = np.array([0.02 * side, 1 - ANKLES]) * self.stature
        return np.asarray(np.array([columns[extreme], rows[extreme]]) - inwards)


def find_figure(millimetres: Counts, *, goes_on: bool) -> Figure | None:
    """`goes_on` says that the legs may be out of sight."""
    mask = _solid(millimetres > 0)
    room = _room(mask)
    radius = float(room.max())
    rows, columns = np.nonzero(room > 0.8 * radius)
    trunk_x, trunk_y = float(columns.mean()), int(rows[len(rows) // 2])
    spine = np.s_[:, max(round(trunk_x - 0.7 * radius), 0) : round(trunk_x + 0.7 * radius) + 1]
    # Between two thick things that nearly touch there is no trunk.
    if not mask[spine].any():
        return None
    upright_mm = _upright_mm(millimetres[spine], trunk_y, radius)
    forward_mm = _forward_mm(millimetres, upright_mm, (trunk_x, trunk_y), radius)
    # Arms before the face spoil the contour, so the head is also judged by what is behind them.
    rear_room = _room(mask & (forward_mm < BEFORE_FACE_MM))[spine]
    ridge, rear_ridge = room[spine].max(axis=1), rear_room.max(axis=1)
    rear_top = int(np.argmax(rear_ridge > 0.15 * radius)) - 0.15 * radius
    top = max(_crown(ridge, trunk_y), rear_top, _under_arch(mask, trunk_x, trunk_y, radius))
    stature = len(mask) - 1 - top
    if goes_on:
        stature = max(stature, _stature_by_build(ridge[round(top) :], radius))
    if mask.shape[1] > _WIDEST_SPAN * stature:
        return None
    # Arms that are raised beside the head hide the neck.
    overhead = np.nonzero(mask[: max(round(top - 0.04 * stature), 0)])[1] - trunk_x
    has_arms_up = min((overhead < 0).sum(), (overhead > 0).sum()) > (0.04 * stature) ** 2
    neck_ridge = np.minimum(rear_ridge, 0.4 * radius) if has_arms_up else rear_ridge
    if not _is_shaped_like_a_person(ridge, neck_ridge, top, stature):
        return None
    head = rear_room[round(top) : round(top + NECK * stature)].sum(axis=0) ** 2 + 1e-9
    head_x = spine[1].start + float(np.average(np.arange(len(head)), weights=head))
    return Figure(mask, forward_mm, trunk_x, radius, head_x, top, stature, upright_mm[trunk_y])


def _room(mask: Mask) -> Floats:
    """How far each pixel is from the contour. Its ridge runs from the trunk up to the head."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5))


def _is_shaped_like_a_person(ridge: Floats, rear: Floats, top: float, stature: float) -> bool:
    """A head on a neck, on shoulders, on a waist."""
    head, chin, collar, chest, waist = (
        round(top + share * stature) for share in (HEAD, 0.09, 0.18, 0.28, 0.42)
    )
    if chest >= len(ridge) or chin == collar:
        return False
    radius = float(ridge.max())
    return bool(
        ridge[head] > _HEAD_RADII[0] * stature
        and rear[head] < _HEAD_RADII[1] * stature
        and _TRUNK_RADII[0] < radius / stature < _TRUNK_RADII[1]
        and rear[chin:collar].min() < min(_WIDEST_NECK * radius, _WIDEST_COLLAR * stature)
        and ridge[chest] > 0.6 * radius
        and (waist + radius > len(ridge) or ridge[waist] > 0.45 * radius)
    )


def _stature_by_build(ridge_from_top: Floats, trunk_radius: float) -> float:
    """The ridge grows by a pixel a row until the sides of the head are nearer than its top."""
    lags = ridge_from_top < 0.7 * np.arange(len(ridge_from_top)) - 1
    head_radius = min(float(ridge_from_top[: lags.argmax() + 1].max()), 0.6 * trunk_radius)
    return _STATURE_RADII * float(np.sqrt(head_radius * trunk_radius))


def _solid(mask: Mask) -> Mask:
    """Closes cracks and specks, but not the gaps between the head and raised arms."""
    upright = np.ones((2 * (len(mask) // 70) + 1, 1), np.uint8)
    closed = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, upright, borderValue=(0,))
    _, gaps, stats, _ = cv2.connectedComponentsWithStats(1 - closed, connectivity=4)
    is_speck = np.asarray(stats)[:, cv2.CC_STAT_AREA] < 0.012 * mask.sum()
    is_speck[np.asarray(gaps)[0, 0]] = False
    return np.asarray((closed > 0) | is_speck[np.asarray(gaps)])


def _crown(ridge: Floats, trunk_y: int) -> float:
    """Climbs from the trunk to the top, or to the first bulge if hands are joined on above that."""
    trunk_radius = float(ridge.max())
    end = int(np.flatnonzero(ridge[: trunk_y + 1] < _THINNEST_NECK * trunk_radius)[-1])
    for y in range(trunk_y, end, -1):
        radius = float(ridge[y])
        span = round(0.7 * radius)
        is_bulge = radius >= ridge[max(y - span, 0) : y + span + 1].max()
        if is_bulge and 0.3 < radius / trunk_radius < 0.82 and y - end > 3 * radius:
            return y - 1.3 * radius
    return end - float(ridge[end])


def _under_arch(mask: Mask, trunk_x: float, trunk_y: int, radius: float) -> float:
    """Going up the middle of the trunk, the first row that is empty."""
    middle = mask[
        : trunk_y + 1, round(trunk_x - 0.25 * radius) : round(trunk_x + 0.25 * radius) + 1
    ]
    return float(np.flatnonzero(~middle.any(axis=1))[-1])


def _forward_mm(
    millimetres: Counts, upright_mm: Floats, centre: tuple[float, int], radius: float
) -> Floats:
    """A body that is turned has one flank in front, which is no arm."""
    forward = upright_mm[:, None] - millimetres
    across = (np.arange(millimetres.shape[1]) - centre[0]) / radius
    rows = np.s_[max(round(centre[1] - radius), 0) : round(centre[1] + 3 * radius)]
    flanks = [
        forward[rows][(millimetres[rows] > 0) & (np.abs(across - side) < 0.25)]
        for side in (-0.6, 0.6)
    ]
    if all(flank.size for flank in flanks):
        left, right = (np.percentile(flank, 35) for flank in flanks)
        forward -= np.interp(across, [-0.6, 0.6], [left, right]).clip(0, BEFORE_FACE_MM / 2)
    return np.where(millimetres > 0, forward - noise_mm(upright_mm)[:, None] / 3, 0.0)


def _upright_mm(spine: Counts, trunk_y: int, radius: float) -> Floats:
    """The trunk's distance at each row. It slopes when the camera looks down."""
    # Arms only ever come in front, so each row is judged by one of its farther readings.
    distances = np.sort(spine, axis=1)[:, int(0.8 * spine.shape[1])].astype(np.float64)
    rows = np.flatnonzero(distances)
    rows = rows[(rows > trunk_y - 2 * radius) & (rows < trunk_y + 3.5 * radius)]
    if len(rows) < 4:
        return np.full(len(spine), float(spine.max()))
    upper, lower = rows[: len(rows) // 2], rows[-(len(rows) // 2) :]
    slope = np.median((distances[lower] - distances[upper]) / (lower - upper))
    start_mm = np.percentile(distances[rows] - slope * rows, 60)
    return np.asarray(start_mm + slope * np.arange(len(spine)))
