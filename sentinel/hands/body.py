"""What a detected body says about its hands: how large they are, and where."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sentinel.detection.people import Detection, Joint
from sentinel.geometry import Box, Floats

_SURE = 0.5
_ARMS: dict[Literal["left", "right"], tuple[Joint, Joint, Joint]] = {
    "left": (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
    "right": (Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST),
}
# In hand lengths.
_HEIGHT = 9.3
_SHOULDER_TO_PALM = 3.3
_BONES = {
    (Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER): 2.0,
    (Joint.LEFT_SHOULDER, Joint.LEFT_HIP): 2.8,
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP): 2.8,
    (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW): 1.7,
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW): 1.7,
    (Joint.LEFT_EAR, Joint.RIGHT_EAR): 0.9,
}


@dataclass(frozen=True, slots=True)
class Arm:
    side: Literal["left", "right"]
    wrist: Floats | None
    """None when the detector cannot tell."""
    forearm: Floats
    """From the elbow to the wrist, in hand lengths."""
    hanging: Floats
    """Where its palm would be at rest."""

    @property
    def lift(self) -> float:
        """How far the wrist is above the elbow. A hanging arm has about -1.3."""
        return -float(self.forearm[1])


@dataclass(frozen=True, slots=True)
class Body:
    box: Box
    hand_px: float
    arms: tuple[Arm, ...]
    has_shoulders: bool
    """Without them, `hand_px` is a guess from the box, which may hold no more than a hand."""

    @property
    def reach(self) -> Box:
        """A square that holds any hand that is not hanging down."""
        side = max(1.3 * self.box.width, 0.7 * self.box.height)
        top = self.box.y1 - 0.08 * self.box.height
        height = min(side, 1.16 * self.box.height)
        return Box.centred(self.box.centre[0], top + height / 2, side, side)


def measure(detection: Detection) -> Body:
    keypoints = np.zeros((len(Joint), 3)) if detection.keypoints is None else detection.keypoints
    points, sure = keypoints[:, :2], keypoints[:, 2] >= _SURE
    # Perspective and the picture's edge only ever shorten a body, so the largest estimate holds.
    hand_px = max(
        [detection.box.height / _HEIGHT, 1.0]
        + [
            math.dist(points[start], points[end]) / length
            for (start, end), length in _BONES.items()
            if sure[start] and sure[end]
        ]
    )
    arms = tuple(
        Arm(
            side,
            points[wrist] if sure[wrist] else None,
            (points[wrist] - points[elbow]) / hand_px,
            points[shoulder] + (0, _SHOULDER_TO_PALM * hand_px),
        )
        for side, (shoulder, elbow, wrist) in _ARMS.items()
    )
    has_shoulders = bool(sure[Joint.LEFT_SHOULDER] and sure[Joint.RIGHT_SHOULDER])
    return Body(detection.box, hand_px, arms, has_shoulders)
