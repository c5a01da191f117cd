"""Decides when, where and at what zoom the person detector runs."""

import math
from collections.abc import Sequence

from sentinel.detection.people import Detection, PersonDetector
from sentinel.geometry import Box
from sentinel.inference.work import Admits, Work
from sentinel.video.frame import Frame

_WHOLE_PX = 640
_SWEEP_EVERY_S = 5.0


class PeopleSearch:
    def __init__(self, detector: PersonDetector, admits: Admits) -> None:
        self._detector = detector
        self._admits = admits
        self._swept_s = -math.inf

    def detect(self, frame: Frame, known: Sequence[Box], motion: Sequence[Box]) -> list[Detection]:
        """Motion gates only the search for new people: someone who signals stands still."""
        is_due = known or motion or frame.time_s - self._swept_s >= _SWEEP_EVERY_S
        if not is_due:
            return []
        self._swept_s = frame.time_s
        return self._detector.detect(frame, frame.box, _WHOLE_PX)
