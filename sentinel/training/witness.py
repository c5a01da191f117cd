"""Learns what a pipeline saw by standing in for its recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats
from sentinel.gestures.recogniser import NO_GESTURE, HandRecogniser
from sentinel.hands.pose import HandPose


@dataclass(slots=True)
class SeenHand:
    poses: list[HandPose] = field(default_factory=list)
    other: list[HandPose] = field(default_factory=list)
    """Of whichever hand was taken for the same person's other one at the time."""


class Witness:
    """Notes each hand that it is asked about, and asks `recogniser` about each moment only once."""

    def __init__(self, recogniser: HandRecogniser | None = None) -> None:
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


class BodyWitness:
    """Notes the poses of each body that is followed, and reports nothing."""

    classes = (NO_GESTURE, "unknown")

    def __init__(self, needs: Needs) -> None:
        self.needs = needs
        self.bodies: list[list[BodyPose]] = []
        self._body_of: dict[BodyPose, list[BodyPose]] = {}

    def probabilities(self, poses: Sequence[BodyPose], other: Sequence[BodyPose]) -> Floats:
        body = self._body_of.get(poses[0])
        if body is None:
            self.bodies.append(body := [])
        body += [pose for pose in poses if pose not in self._body_of]
        self._body_of |= dict.fromkeys(poses, body)
        return np.array([1.0, 0.0])
