"""Finds palms in a square part of a frame, with MediaPipe's palm detector."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from sentinel.geometry import Floats, Region
from sentinel.inference.runtime import Network, read_graph, take_rgb_bytes
from sentinel.video.frame import Frame

_INPUT_PX = 192
_MIN_SCORE = 0.3
_ANCHORS_PER_CELL = {8: 2, 16: 6}
_HAND_LENGTHS_PER_BOX = 2.05


@dataclass(frozen=True, slots=True)
class Palm:
    centre: Floats
    length_px: float
    """Of the whole hand."""
    angle: float


def _anchors() -> Floats:
    layers = []
    for stride, repeats in _ANCHORS_PER_CELL.items():
        centres = np.arange(stride / 2, _INPUT_PX, stride)
        layers.append(np.stack(np.meshgrid(centres, centres), -1).reshape(-1, 2).repeat(repeats, 0))
    return np.concatenate(layers)


class PalmDetector:
    def __init__(self, path: Path) -> None:
        self._network = Network(take_rgb_bytes(read_graph(path), channels_first=False))
        self._anchors = _anchors()

    def find(self, frame: Frame, square: Region) -> list[Palm]:
        """The palms in an unturned square of up to about seven hand lengths, best first."""
        offsets, logits = self._network(frame.crop(square, _INPUT_PX, _INPUT_PX)[None])
        scores = expit(logits.ravel())
        kept = np.flatnonzero(scores >= _MIN_SCORE)
        rows = offsets[0, kept]
        centres, sizes = self._anchors[kept] + rows[:, :2], rows[:, 2:4]
        boxes = np.hstack([centres - sizes / 2, sizes])
        palms = []
        for best in cv2.dnn.NMSBoxes(boxes.tolist(), scores[kept].tolist(), _MIN_SCORE, 0.3):
            across, down = rows[best, 8:10] - rows[best, 4:6]  # From wrist to middle knuckle.
            length_px = _HAND_LENGTHS_PER_BOX * float(sizes[best].max()) * square.width / _INPUT_PX
            centre = square.to_picture(centres[best] / _INPUT_PX)
            palms.append(Palm(centre, length_px, math.atan2(across, -down)))
        return palms
