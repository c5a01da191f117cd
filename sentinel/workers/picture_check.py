"""Notices that a camera still sends video, but that its picture is black, covered or frozen."""

import math
import zlib
from collections import deque

import cv2
import numpy as np

from sentinel.geometry import Floats, Image
from sentinel.store.records import CameraStatus
from sentinel.video.decoding import DecodedFrame
from sentinel.video.frame import Frame
from sentinel.video.sampling import sample_of

BLANK_AFTER_S = 20.0
FROZEN_AFTER_S = 30.0

_BLACK = CameraStatus("live", "Its picture is black. Check the lighting and the lens.", "black")
_COVERED = CameraStatus("live", "Its picture is blank. Check what is covering it.", "covered")
_FROZEN = CameraStatus("live", "Its picture is frozen. Restart the camera.", "frozen")

_LOOK_EVERY_S = 1.0
_CELLS = (48, 20)
_LEAST_DETAIL = 0.4
_LEAST_DETAIL_PER_LEVEL = 0.006
"""Raising either finds more covers, and takes more dim or bare scenes for one."""
_BLACK_LEVEL = 20.0
_MOVED_LEVELS = 6.0
_REMEMBERED_FRAMES = 300
_KEY_FRAMES = 2


class PictureCheck:
    def __init__(self) -> None:
        self.status: CameraStatus | None = None
        """What is wrong with the picture, if anything."""
        self._looked_s = -math.inf
        self._blank_since_s = math.inf
        self._cells: Floats | None = None
        self._fingerprints: deque[int] = deque(maxlen=_REMEMBERED_FRAMES)
        self._fresh_s = 0.0
        self._stale_key_frames = 0

    def observe(self, frame: Frame) -> None:
        """Call it for every frame."""
        sample = sample_of(frame.planes.y)
        self._note_repeat(frame, zlib.crc32(sample.data))
        if frame.time_s - self._looked_s >= _LOOK_EVERY_S:
            self._looked_s = frame.time_s
            self.status = self._judge(frame.time_s, _cell_levels(sample, frame.planes.to_rgb))

    def _note_repeat(self, frame: Frame, fingerprint: int) -> None:
        """A still scene repeats between key frames too, but each of those has fresh noise."""
        if fingerprint not in self._fingerprints:
            self._fingerprints.append(fingerprint)
            self._fresh_s, self._stale_key_frames = frame.time_s, 0
        elif not isinstance(frame, DecodedFrame) or frame.picture.key_frame:
            self._stale_key_frames += 1

    def _judge(self, time_s: float, cells: Floats) -> CameraStatus | None:
        before, self._cells = self._cells, cells
        # A short recording that is played in a loop repeats itself without being frozen.
        if before is None or np.abs(cells - before).max() > _MOVED_LEVELS:
            self._fresh_s = time_s
        if _is_blank(cells):
            self._blank_since_s = min(self._blank_since_s, time_s)
            if time_s - self._blank_since_s < BLANK_AFTER_S:
                return None
            return _BLACK if cells.mean() < _BLACK_LEVEL else _COVERED
        self._blank_since_s = math.inf
        is_stale = time_s - self._fresh_s >= FROZEN_AFTER_S
        return _FROZEN if is_stale and self._stale_key_frames >= _KEY_FRAMES else None


def _cell_levels(sample: Image, to_rgb: Floats) -> Floats:
    """The brightness of each cell of a grid, from 0 to 255."""
    cells = cv2.resize(sample.astype(np.float64), _CELLS, interpolation=cv2.INTER_AREA)
    return np.asarray(cells * to_rgb[1, 0] + to_rgb[1] @ [0, 128, 128, 1], np.float64)


def _is_blank(cells: Floats) -> bool:
    """It asks for edges and not for light, so a dark scene passes and a lit cloth does not."""
    edges = cv2.GaussianBlur(cells, (0, 0), 0.8) - cv2.GaussianBlur(cells, (0, 0), 1.6)
    detail = np.percentile(np.abs(edges[2:-2, 2:-2]), 97)
    return bool(detail < _LEAST_DETAIL + _LEAST_DETAIL_PER_LEVEL * cells.mean())
