"""The part of a frame that a YOLO network sees, and the way back to frame pixels."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sentinel.detection.people import Detection
from sentinel.geometry import Box, Floats, Image, Region
from sentinel.video.frame import Frame

MIN_SCORE = 0.1
MAX_OVERLAP = 0.7
"""The IoU above which two boxes are one person."""


@dataclass(frozen=True, slots=True, eq=False)
class View:
    image: Image
    covered: Box
    visible: Box

    @classmethod
    def of(cls, frame: Frame, area: Box, longest_side_px: int, stride: int) -> Self:
        """Widens `area` until both sides of the image are multiples of `stride`."""
        scale = max(round(longest_side_px / stride), 1) * stride / max(area.width, area.height)
        width, height = (
            max(math.ceil(round(side * scale) / stride), 1) * stride
            for side in (area.width, area.height)
        )
        covered = Box.centred(*area.centre, width / scale, height / scale)
        image = frame.crop(Region.of(covered), width, height)
        return cls(image, covered, covered.intersection(frame.box))

    def detections(
        self, boxes: Floats, scores: Floats, keypoints: Floats | None
    ) -> list[Detection]:
        """Takes corners and keypoints in the image's pixels, a row for each person."""
        scale = self.covered.width / self.image.shape[1]
        origin = np.array([self.covered.x1, self.covered.y1])
        corners = boxes * scale + np.tile(origin, 2)
        joints = None if keypoints is None else keypoints * [scale, scale, 1] + [*origin, 0]
        found = (
            Detection(
                Box(*corners[row].tolist()).intersection(self.visible),
                float(score),
                None if joints is None else joints[row],
            )
            for row, score in enumerate(scores)
        )
        return [person for person in found if person.box.area > 0]
