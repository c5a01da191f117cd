"""Watches one hand for one recogniser's gestures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sentinel.config.recognition import Recognition
from sentinel.gestures.early import Decision, EarlyDetector
from sentinel.gestures.recogniser import HandRecogniser
from sentinel.hands.pose import HandPose

_STIR_LENGTHS = 0.12
_AWAKE_S = 0.9
_UNDONE_LENGTHS = 0.25
_REPEAT_S = 0.9


@dataclass(frozen=True, slots=True)
class Spotted:
    name: str
    time_s: float
    confidence: float


class Spotter:
    def __init__(self, recogniser: HandRecogniser, settings: Recognition) -> None:
        self._recogniser = recogniser
        self._early = EarlyDetector(len(recogniser.classes), settings.t_early, settings.t_late)
        self._read_s = self._stirred_s = -math.inf
        self._rested: HandPose | None = None
        self._made: HandPose | None = None

    def read(
        self, poses: Sequence[HandPose], other: Sequence[HandPose], now_s: float
    ) -> Iterator[Spotted]:
        """The gestures that end in those of `poses` that it has not read before."""
        for count, pose in enumerate(poses, 1):
            if pose.time_s <= self._read_s:
                continue
            self._read_s = pose.time_s
            self._rearm(pose)
            if self._wakes(pose):
                probabilities = self._recogniser.probabilities(poses[:count], other)
                yield from self._spotted(self._early.update(pose.time_s, probabilities), pose)
            else:
                yield from self._spotted(self._early.end(), pose)
        if poses and now_s - self._read_s > _AWAKE_S:
            yield from self._spotted(self._early.end(), poses[-1])

    def _wakes(self, pose: HandPose) -> bool:
        """The cheap gate: the classifier sleeps while no part of the hand moves."""
        moved_px = np.abs(pose.points - self._rested.points).max() if self._rested else math.inf
        if moved_px > _STIR_LENGTHS * pose.length_px:
            self._rested, self._stirred_s = pose, pose.time_s
        return pose.time_s - self._stirred_s <= _AWAKE_S

    def _rearm(self, pose: HandPose) -> None:
        """A wavering classifier must not count one fold twice: the hand has to open in between."""
        if self._made and (
            pose.shape_change(self._made) > _UNDONE_LENGTHS
            or pose.time_s - self._made.time_s > _REPEAT_S
        ):
            self._made = None

    def _spotted(self, decision: Decision | None, pose: HandPose) -> Iterator[Spotted]:
        if decision and self._made is None:
            # A late decision comes when the hand has already moved on.
            self._made = pose if decision.time_s == pose.time_s else None
            name = self._recogniser.classes[decision.index]
            yield Spotted(name, decision.time_s, decision.confidence)
