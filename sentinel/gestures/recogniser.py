"""Networks that say what a hand has just done."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.clip import Landmarks
from sentinel.hands.pose import HandPose
from sentinel.inference.runtime import Network, metadata, read_graph

NO_GESTURE = "none"
"""Every model's first class."""


class Recogniser(Protocol):
    classes: tuple[str, ...]
    crop_px: int
    """The size of the hand crops that it reads, or 0."""

    def probabilities(self, poses: Sequence[HandPose], other: Sequence[HandPose]) -> Floats:
        """For each class, that the hand has completed it by the last of `poses`.

        `other` is the same person's other hand, if it is in sight.
        """


class LandmarkRecogniser:
    """A 3D CNN over heat maps of the hand's landmarks, stacked in time."""

    crop_px = 0

    def __init__(self, path: Path) -> None:
        graph = read_graph(path)
        properties = metadata(graph)
        if properties.get("sentinel_input") != "landmarks":
            raise SentinelError(
                f'"{path}" is not a gesture model. Name a file that "sentinel train" wrote.'
            )
        self.classes = tuple(json.loads(properties["classes"]))
        self._ages_s = np.array(json.loads(properties["ages_s"]))
        self._network = Network(graph)

    def probabilities(self, poses: Sequence[HandPose], other: Sequence[HandPose]) -> Floats:
        end_s = poses[-1].time_s
        recent = [pose for pose in poses if end_s - pose.time_s < self._ages_s[0] + 0.5]
        return self._network(*Landmarks.of(recent).clips(np.array([end_s]), self._ages_s))[0][0]
