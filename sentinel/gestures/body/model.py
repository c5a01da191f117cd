"""Runs a trained body model of any kind."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.repertoire import PAUSE_S, Repertoire, bout
from sentinel.gestures.body.window import once_per_pose, sampled
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.inference.runtime import Network, metadata, read_graph

NO_PERSON = "no_person"
RESTING = frozenset({NO_GESTURE, NO_PERSON, "standing", "walking"})
"""Classes that are learnt and scored like any other, and never reported."""
_TIE_BREAK = 0.01
_MAJORITY_POWER = 3
"""Makes two votes in three a clear lead for early detection."""


def is_body_model(path: Path) -> bool:
    return metadata(read_graph(path)).get("sentinel_input") in KINDS


class BodyModel:
    def __init__(self, path: Path) -> None:
        graph = read_graph(path)
        properties = metadata(graph)
        self.path = path
        self.kind = properties.get("sentinel_input", "")
        if self.kind not in KINDS:
            raise SentinelError(
                f'"{path}" is not a body model. Name a file that "sentinel train" wrote.'
            )
        self._kind = KINDS[self.kind]
        self.labels: tuple[str, ...] = tuple(json.loads(properties["classes"]))
        """All that the network tells apart."""
        self.classes = (NO_GESTURE, *(name for name in self.labels if name not in RESTING))
        self.ages_s = np.array(json.loads(properties["ages_s"]))
        self.trained_on: list[str] = json.loads(properties.get("trained_on", "[]"))
        self.sensors: list[str] = json.loads(properties.get("sensors", "[]"))
        self._repertoire = Repertoire.from_json(properties.get("repertoire", "{}"))
        self.needs = replace(self._kind.needs, mean_s=self._repertoire.mean_s, pause_s=PAUSE_S)
        self.network = Network.cached(path, lambda: graph)
        self._gestures = [self.labels.index(name) for name in self.classes[1:]]
        self._vote = once_per_pose(self._classify_frame)

    def scores(self, poses: Sequence[BodyPose]) -> Floats:
        """For each of `labels`, from the window that ends with the last of `poses`."""
        times_s = (poses[-1].time_s if poses else 0.0) - self.ages_s
        if not self._kind.votes:
            return self._classify(poses, times_s)
        if not poses:
            return self._classify((), times_s[-1:])
        votes = np.array([self._vote(pose) for pose in sampled(poses, times_s) if pose])
        return np.asarray(votes.mean(axis=0))

    def openness(self, poses: Sequence[BodyPose], names: Sequence[str]) -> Floats:
        """For each name, from 0 to 1, whether the bout in `poses` is like its takes."""
        return self._repertoire.openness(poses, names)

    def probabilities(self, poses: Sequence[BodyPose], other: Sequence[BodyPose] = ()) -> Floats:
        """For each of `classes`, as live video needs them."""
        if not poses:
            return np.eye(1, len(self.classes)).ravel()
        poses = bout(poses)
        gestures = self.openness(poses, self.classes[1:])
        if gestures.any():
            scores = self.scores(poses)
            if self._kind.votes:
                scores = scores**_MAJORITY_POWER / (scores**_MAJORITY_POWER).sum()
            gestures = gestures * scores[self._gestures]
        return np.array([max(1 - gestures.sum(), 0), *gestures])

    def _classify(self, poses: Sequence[BodyPose], times_s: Floats) -> Floats:
        return self.network(self._kind.encode(poses, times_s)[None])[0].ravel()

    def _classify_frame(self, pose: BodyPose) -> Floats:
        """One vote for the likeliest class. The probabilities themselves only settle ties."""
        probabilities = self._classify([pose], np.array([pose.time_s]))
        vote = _TIE_BREAK * probabilities
        vote[probabilities.argmax()] += 1 - _TIE_BREAK
        return vote
