"""Keeps the cameras watched when a GPU fails while in use."""

import logging
import threading
from collections.abc import Callable

from sentinel.detection.people import Detection, PersonDetector
from sentinel.geometry import Box
from sentinel.video.frame import Frame

log = logging.getLogger(__name__)


class WithStandby:
    """Changes over for good, since most CUDA errors last until the process ends."""

    def __init__(self, first: PersonDetector, load_standby: Callable[[], PersonDetector]) -> None:
        self.name, self.files = first.name, first.files
        self.has_keypoints = first.has_keypoints
        self._first = first
        self._load_standby = load_standby
        self._standby: PersonDetector | None = None
        self._lock = threading.Lock()

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        if (standby := self._standby) is None:
            try:
                return self._first.detect(frame, area, longest_side_px)
            except RuntimeError as error:  # Every CUDA error is one, running out of memory too.
                standby = self._change_over(error)
        return standby.detect(frame, area, longest_side_px)

    def _change_over(self, error: RuntimeError) -> PersonDetector:
        with self._lock:
            if self._standby is None:
                log.error("The GPU failed, so the CPU finds people until a restart: %s", error)
                self._standby = self._load_standby()
                self.name, self.files = self._standby.name, self._standby.files
            return self._standby
