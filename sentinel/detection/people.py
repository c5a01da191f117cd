"""What every person detector gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Protocol

from sentinel.geometry import Box, Floats
from sentinel.video.frame import Frame


class Joint(IntEnum):
    """COCO's keypoints. Left and right are the person's own."""

    NOSE = 0
    LEFT_EYE = 1
    RIGHT_EYE = 2
    LEFT_EAR = 3
    RIGHT_EAR = 4
    LEFT_SHOULDER = 5
    RIGHT_SHOULDER = 6
    LEFT_ELBOW = 7
    RIGHT_ELBOW = 8
    LEFT_WRIST = 9
    RIGHT_WRIST = 10
    LEFT_HIP = 11
    RIGHT_HIP = 12
    LEFT_KNEE = 13
    RIGHT_KNEE = 14
    LEFT_ANKLE = 15
    RIGHT_ANKLE = 16


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    box: Box
    score: float
    keypoints: Floats | None = None
    """A row of x, y and confidence for each `Joint`, from detectors that have them."""


def is_among(box: Box, others: Iterable[Box]) -> bool:
    return any(box.share_with(other) > 0.5 for other in others)


class PersonDetector(Protocol):
    name: str
    files: tuple[Path, ...]
    has_keypoints: bool

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        """People within `area`, in frame pixels, including doubtful ones down to a score of 0.1.

        The area is scaled so that its longer side is about `longest_side_px` in the network's
        input. Raising that finds smaller people, at a cost that grows with its square.
        """
