"""What says which gesture a hand or a body has just made."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.inputs import CROP_PX, History
from sentinel.gestures.model import DEPTH, GestureModel
from sentinel.hands.pose import HandPose

NO_GESTURE = "none"
"""Every model's first class."""

_MARGIN_S = 0.5


class Recogniser[Pose: (HandPose, BodyPose)](Protocol):
    @property
    def classes(self) -> tuple[str, ...]: ...

    def probabilities(self, poses: Sequence[Pose], other: Sequence[Pose]) -> Floats:
        """For each class, that it has been made by the last of `poses`.

        For a hand, `other` is the same person's other hand, if it is in sight.
        """


class HandRecogniser(Recogniser[HandPose], Protocol):
    crop_px: int
    """The size of the hand crops that it reads, or 0."""


class BodyRecogniser(Recogniser[BodyPose], Protocol):
    needs: Needs


class NetworkRecogniser:
    """Runs a model file of any kind that reads a followed hand."""

    def __init__(self, path: Path) -> None:
        self._model = model = GestureModel(path)
        if model.kind == DEPTH:
            raise SentinelError(
                f'"{path}" reads depth clips, which cameras do not give. '
                "Name a model that was trained without --depth."
            )
        self.classes = model.classes
        self.crop_px = CROP_PX if model.kind == "rgb" else 0
        self._two_handed = np.isin(model.classes, model.two_handed)

    def probabilities(self, poses: Sequence[HandPose], other: Sequence[HandPose]) -> Floats:
        end_s = poses[-1].time_s
        start_s = end_s - self._model.ages_s[0] - _MARGIN_S
        hand = History.of([pose for pose in poses if pose.time_s > start_s])
        other = [pose for pose in other if start_s < pose.time_s <= end_s]
        partner = History.of(other) if other else None
        probabilities = self._model.probabilities(hand, partner, end_s)
        if partner and self._two_handed.any() and end_s - other[-1].time_s < _MARGIN_S:
            # Both hands see a two-handed gesture, and it must count once: the left one reports it.
            shared = np.zeros_like(probabilities)
            if poses[-1].centre[0] < other[-1].centre[0]:
                shared = np.maximum(probabilities, self._model.probabilities(partner, hand, end_s))
            probabilities = np.where(self._two_handed, shared, probabilities)
            probabilities[0] = np.maximum(1 - probabilities[1:].sum(), 0)
            probabilities /= probabilities.sum()
        return probabilities
