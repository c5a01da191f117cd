"""Learns what a pipeline saw by standing in for its recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sentinel.geometry import Floats
from sentinel.gestures.recogniser import NO_GESTURE, Recogniser
from sentinel.hands.pose import HandPose


@dataclass(slots=True)
class SeenHand:
    poses: list[HandPose] = field(default_factory=list)
    other: list[HandPose] = field(default_factory=list)
    """Of whichever hand was taken for the same person's other one at the time."""


class Witness:
    """Notes each hand that it is asked about, and asks `recogniser` about each moment only once."""

    def __init__(self, recogniser: Recogniser | None = None) -> None:
        self._recogniser = recogniser
        self.classes = recogniser.classes if recogniser else (NO_GESTURE, "unknown")
        self.crop_px = recogniser.crop_px if recogniser else 0
        self.hands: list[SeenHand] = []
        self._hand_of: dict[HandPose, SeenHand] = {}
        self._answers: dict[HandPose, Floats] = {}

    def probabilities(self, poses: Sequence[HandPose], other: Sequence[HandPose]) -> Floats:
        if poses[-1] not in self._answers:
            self._note(poses, other)
            self._answers[poses[-1]] = (
                self._recogniser.probabilities(poses, other)
                if self._recogniser
                else np.array([1.0, 0.0])
            )
        return self._answers[poses[-1]]

    def _note(self, poses: Sequence[HandPose], other: Sequence[HandPose]) -> None:
        hand = self._hand_of.get(poses[0])
        if hand is None:
            self.hands.append(hand := SeenHand())
        self._hand_of |= dict.fromkeys(poses, hand)
        for kept, given in ((hand.poses, poses), (hand.other, other)):
            kept += [pose for pose in given if not kept or pose.time_s > kept[-1].time_s]
