"""Decides when the person detector runs, and where it takes a zoomed second look."""

import math
from collections.abc import Sequence

from sentinel.detection.people import Detection, PersonDetector, is_among
from sentinel.detection.window import search_window
from sentinel.geometry import Box
from sentinel.inference.work import Admits, Work
from sentinel.video.frame import Frame

_WHOLE_PX, _ZOOM_PX = 512, 160
_ROUND_S, _BUSY_ROUND_S = 0.67, 0.83
"""The second is for a scene with movement all over, where each round costs most."""
_SWEEP_EVERY_S = 5.0
_READABLE_PX = 180
"""Someone shorter than this in the picture has hands too small to read."""
_RELIABLE_PX = 80
"""The detector may miss someone shorter than this in its input."""
_ZOOMS_PER_ROUND = 2
_CLEAR_SCORE = 0.4
_ROUNDING_S = 1e-6


def reliable_px(frame: Frame) -> float:
    """The height in the picture from which the whole-picture pass can be trusted."""
    return _RELIABLE_PX * max(frame.width, frame.height) / _WHOLE_PX


class PeopleSearch:
    def __init__(self, detector: PersonDetector, admits: Admits) -> None:
        self._detector = detector
        self._admits = admits
        self._round_s = _ROUND_S
        self._asked_s = self._swept_s = self._checked_s = -math.inf
        self._near: list[Detection] = []
        self._distant: list[Detection] = []
        self._turn = 0

    def is_due(self, time_s: float) -> bool:
        """Rounds keep to a grid, so that a pass that starts midway falls into step with others."""
        return self._asked_s < time_s - time_s % self._round_s - _ROUNDING_S

    def detect(self, frame: Frame, motion: Sequence[Box]) -> list[Detection]:
        """Where nothing has moved, the people found before are still there."""
        self._asked_s, self._round_s = frame.time_s, _ROUND_S
        is_due = frame.time_s - self._swept_s >= _SWEEP_EVERY_S
        if motion or is_due:
            self._near = self._search(frame, motion, is_due=is_due)
            clear = [person.box for person in self._near if person.score >= _CLEAR_SCORE]
            self._distant = self._zoom(frame, motion, clear)
        distant = [person.box for person in self._distant]
        return self._distant + [p for p in self._near if not is_among(p.box, distant)]

    def _search(self, frame: Frame, motion: Sequence[Box], *, is_due: bool) -> list[Detection]:
        scale = max(frame.width, frame.height) / _WHOLE_PX
        people = None if is_due else search_window(self._detector, frame, motion, self._near, scale)
        if people is None:
            self._swept_s = frame.time_s
            self._round_s = _ROUND_S if is_due else _BUSY_ROUND_S
            return self._detector.detect(frame, frame.box, _WHOLE_PX)
        return people

    def _zoom(self, frame: Frame, motion: Sequence[Box], clear: Sequence[Box]) -> list[Detection]:
        """People too small for the whole-picture pass, where something their size has moved."""
        known = [person for person in self._distant if not is_among(person.box, clear)]
        still = [person for person in known if not any(map(person.box.iou, motion))]
        tallest_px = reliable_px(frame)
        places = [patch for patch in motion if _READABLE_PX <= patch.height <= tallest_px]
        places += [p.box for p in known if p not in still and not is_among(p.box, places)]
        places = [place for place in places if not is_among(place, clear)]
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
                    if person.score >= _CLEAR_SCORE and not is_among(person.box, taken)
                ]
        return found
