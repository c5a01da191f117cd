"""Finds people in depth pictures by their shape alone, after Schelle and Stütz (2017)."""

from pathlib import Path

import numpy as np

from sentinel.detection.depth_arms import SIDES, find_arms
from sentinel.detection.depth_figure import ANKLES, HEAD, Figure, find_figure
from sentinel.detection.depth_scene import (
    LEAST_HEIGHT_PX,
    Cutout,
    cut_out,
    find_floor,
    mended,
    without_floor,
)
from sentinel.detection.people import Detection, Joint
from sentinel.geometry import Box, Floats
from sentinel.video.frame import Frame

_MARGIN = 0.25
"""Of the area's longer side. A figure is judged whole, even where the area cuts it."""
_FIGURE_ROWS = 140
"""A cut-out with twice as many is thinned out."""
_STATURES_MM = (350, 6500)
"""Through a lens of 53 degrees. They leave room for a child, and for lenses of 20 to 100."""
_SCORE, _SEEN, _INFERRED = 0.9, 0.9, 0.7


class DepthDetector:
    """It keeps nothing between frames, so the camera may move."""

    name = "depth"
    has_keypoints = True
    files: tuple[Path, ...] = ()

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        counts = frame.counts
        assert counts is not None
        if not area.intersection(frame.box).area:
            return []
        height, width = counts.shape
        scale = np.array([frame.width / width, frame.height / height])
        side = max(area.width, area.height)
        padded = area.padded(_MARGIN * side).intersection(frame.box)
        x1, y1, x2, y2 = (np.array(padded) / np.tile(scale, 2)).astype(int).tolist()
        step = max(round(side / scale[1] / longest_side_px), 1)
        if min(x2 - x1, y2 - y1) < step * LEAST_HEIGHT_PX / 4:
            return []
        scene = mended(np.ascontiguousarray(counts[y1:y2:step, x1:x2:step]))
        if (floor := find_floor(counts)) is not None:
            xs, ys = np.arange(x1, x2, step) / width, np.arange(y1, y2, step) / height
            scene = without_floor(scene, floor, xs, ys)
        people: list[Detection] = []
        for cutout in cut_out(scene):
            origin = np.array([x1, y1]) + step * np.array([cutout.left, cutout.top]) + 0.5
            person = _person(cutout, origin * scale, step * scale, max(frame.width, frame.height))
            if person and person.box.overlaps(area) and not _is_part(person, people):
                people.append(person)
        return people


def _is_part(person: Detection, larger: list[Detection]) -> bool:
    """Either half of a body that is cut in two may lead to the whole."""
    return any(person.box.iou(other.box) > 0.7 for other in larger)


def _person(cutout: Cutout, origin: Floats, scale: Floats, picture_px: int) -> Detection | None:
    step = max(len(cutout.millimetres) // _FIGURE_ROWS, 1)
    figure = find_figure(np.pad(cutout.millimetres[1::step, 1::step], 1), goes_on=cutout.goes_on)
    if figure is None or figure.stature * step < LEAST_HEIGHT_PX:
        return None
    origin, scale = origin + (1 - step) * scale, step * scale
    stature_mm = figure.stature * scale[1] / picture_px * figure.distance_mm
    if not _STATURES_MM[0] < stature_mm < _STATURES_MM[1]:
        return None
    # What hangs from the top of the picture has no head to show.
    if origin[1] + (figure.top - 2) * scale[1] < 0:
        return None
    keypoints = _keypoints(figure)
    keypoints[:, :2] = keypoints[:, :2] * scale + origin
    box = Box.around(np.argwhere(figure.mask)[:, ::-1] * scale + origin)
    return Detection(box, _SCORE, keypoints)


def _keypoints(figure: Figure) -> Floats:
    """Head, hands and feet are found. The rest are where a body of that stature has them."""
    keypoints, stature = np.zeros((len(Joint), 3)), figure.stature
    nose = np.array([figure.head_x, figure.y(HEAD + 0.01)])
    keypoints[Joint.NOSE] = *nose, _SEEN
    # Each joint on the right follows its twin on the left.
    for twin, (side, arm) in enumerate(zip(SIDES, find_arms(figure), strict=True)):
        hip, foot = figure.hip(side), figure.foot(side)
        ankle = np.array([hip[0], figure.y(ANKLES)]) if foot is None else foot
        has_leg = foot is not None
        for joint, point, confidence in (
            (Joint.LEFT_EYE, nose + np.array([0.02 * side, -0.02]) * stature, _INFERRED),
            (Joint.LEFT_EAR, nose + np.array([0.045 * side, -0.01]) * stature, _INFERRED),
            (Joint.LEFT_SHOULDER, figure.shoulder(side), _SEEN),
            (Joint.LEFT_ELBOW, arm.elbow, _INFERRED),
            (Joint.LEFT_WRIST, arm.wrist, _SEEN if arm.is_seen else _INFERRED),
            (Joint.LEFT_HIP, hip, _INFERRED),
            (Joint.LEFT_KNEE, (hip + ankle) / 2, _INFERRED * has_leg),
            (Joint.LEFT_ANKLE, ankle, _SEEN * has_leg),
        ):
            keypoints[joint + twin] = *point, confidence
    return keypoints
