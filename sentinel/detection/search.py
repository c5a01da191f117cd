"""Decides when the person detector runs, and where it takes a zoomed second look."""

import math
from collections.abc import Sequence

import numpy as np

from sentinel.detection.people import Detection, PersonDetector
from sentinel.geometry import Box
from sentinel.inference.work import Admits, Work
from sentinel.video.frame import Frame

_WHOLE_PX, _ZOOM_PX = 512, 160
_WINDOWS_PX, _MARGIN_PX = (160, 288), 12
"""In the detector's input. Each size is compiled, and held in memory, by itself."""
_SWEEP_EVERY_S = 5.0
_READABLE_PX = 150
"""Someone shorter than this in the picture has hands too small to read."""
_RELIABLE_PX = 80
"""The detector may miss someone shorter than this in its input."""
_ZOOMS_PER_ROUND = 2
_CLEAR_SCORE = 0.4


class PeopleSearch:
    def __init__(self, detector: PersonDetector, admits: Admits) -> None:
        self._detector = detector
        self._admits = admits
        self._swept_s = self._checked_s = -math.inf
        self._near: list[Detection] = []
        self._distant: list[Detection] = []
        self._turn = 0

    def detect(self, frame: Frame, motion: Sequence[Box]) -> list[Detection]:
        """Where nothing has moved, the people found before are still there."""
        is_due = frame.time_s - self._swept_s >= _SWEEP_EVERY_S
        if motion or is_due:
            if is_due or not self._look_around(frame, motion):
                self._swept_s = frame.time_s
                self._near = self._detector.detect(frame, frame.box, _WHOLE_PX)
            clear = [person.box for person in self._near if person.score >= _CLEAR_SCORE]
            self._distant = self._zoom(frame, motion, clear)
        distant = [person.box for person in self._distant]
        return self._distant + [p for p in self._near if not _is_among(p.box, distant)]

    def _look_around(self, frame: Frame, motion: Sequence[Box]) -> bool:
        """Searches a window about all that moved, at the whole picture's scale, if one will do."""
        stirred = [person for person in self._near if any(map(person.box.overlaps, motion))]
        corners = np.reshape([*motion, *(person.box for person in stirred)], (-1, 2))
        scale = max(frame.width, frame.height) / _WHOLE_PX
        wanted = Box.around(corners).padded(_MARGIN_PX * scale).intersection(frame.box)
        for side_px in _WINDOWS_PX:
            if max(wanted.width, wanted.height) <= side_px * scale:
                window = _square_within(frame.box, wanted.centre, side_px * scale)
                still = [person for person in self._near if person not in stirred]
                taken = [person.box for person in still]
                found = [
                    person
                    for person in self._detector.detect(frame, window, side_px)
                    if any(map(person.box.overlaps, motion)) or not _is_among(person.box, taken)
                ]
                if any(_is_cut(person.box, window, frame.box, scale) for person in found):
                    return False
                self._near = found + [
                    p for p in still if not _is_among(p.box, [f.box for f in found])
                ]
                return True
        return False

    def _zoom(self, frame: Frame, motion: Sequence[Box], clear: Sequence[Box]) -> list[Detection]:
        """People too small for the whole-picture pass, where something their size has moved."""
        known = [person for person in self._distant if not _is_among(person.box, clear)]
        still = [person for person in known if not any(map(person.box.iou, motion))]
        tallest_px = _RELIABLE_PX * max(frame.width, frame.height) / _WHOLE_PX
        places = [patch for patch in motion if _READABLE_PX <= patch.height <= tallest_px]
        places += [p.box for p in known if p not in still and not _is_among(p.box, places)]
        places = [place for place in places if not _is_among(place, clear)]
        self._turn += _ZOOMS_PER_ROUND
        places = [places[(self._turn + n) % len(places)] for n in range(len(places))]
        if still and frame.time_s - self._checked_s >= _SWEEP_EVERY_S:
            self._checked_s = frame.time_s
            places.insert(0, still.pop(0).box)
        found = still
        for place in places[:_ZOOMS_PER_ROUND]:
            if self._admits(Work.GLANCE):
                side = 1.4 * max(place.height, min(place.width, tallest_px))
                square = Box.centred(*place.centre, side, side)
                taken = [*clear, *(person.box for person in found)]
                found += [
                    person
                    for person in self._detector.detect(frame, square, _ZOOM_PX)
                    if person.score >= _CLEAR_SCORE and not _is_among(person.box, taken)
                ]
        return found


def _square_within(picture: Box, centre: tuple[float, float], side: float) -> Box:
    """As near to `centre` as it can be without wasting pixels outside the picture."""
    x, y = (
        min(max(at, side / 2), length - side / 2) if side < length else length / 2
        for at, length in zip(centre, (picture.width, picture.height), strict=True)
    )
    return Box.centred(x, y, side, side)


def _is_cut(box: Box, window: Box, picture: Box, scale: float) -> bool:
    """It reaches an edge of the window beyond which the picture goes on."""
    reach = box.padded(3 * scale).intersection(picture)
    return reach.intersection(window.padded(scale)) != reach


def _is_among(box: Box, others: Sequence[Box]) -> bool:
    return any(box.share_with(other) > 0.5 for other in others)
