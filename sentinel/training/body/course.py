"""What a learner is given: the takes, and examples cut from them as live video would cut them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose
from sentinel.geometry import Floats
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.model import NO_PERSON, RESTING
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.training.body.takes import BodyTake, gesturing, held, ready_s

_TEMPO = 0.2
_BEGINNING_S, _BEGINNING_SHARE = 0.4, 0.15
"""For this long, or this share of a short gesture, the arms are only rising."""


@dataclass(frozen=True, slots=True)
class Options:
    epochs: int | None = None
    """None leaves it to the learner."""
    seed: int = 0
    start: str | None = None
    """Weights to start from, for the learners that can."""
    side_px: int | None = None
    """How large a network on pixels sees a person. None leaves it to the learner."""
    checkpoint: Path | None = None


@dataclass(frozen=True, slots=True)
class Example:
    poses: Sequence[BodyPose]
    times_s: Floats
    label: int
    person: str


class Course:
    def __init__(self, network: str, takes: Sequence[BodyTake], options: Options) -> None:
        self.network = network
        self.kind = KINDS[network]
        self.takes = takes
        self.options = options
        self.classes = (NO_GESTURE, *sorted({take.label for take in takes} - {NO_GESTURE}))
        if not self.kind.votes:
            takes = [replace(take, poses=held(take.poses)) for take in takes]
        self._by_label = [[take for take in takes if take.label == name] for name in self.classes]
        self._round = _round([len(takes) for takes in self._by_label])
        self._gestures = [take for take in takes if take.label not in RESTING and take.poses]

    def examples(self, rng: Generator) -> Iterator[Example]:
        """Without end, each class in turn. For a kind that votes, each is a single frame."""
        turns = [_in_turn(takes, rng) for takes in self._by_label]
        for label in itertools.cycle(self._round):
            if label or (self._by_label[0] and rng.random() < 0.8):
                yield self._example(next(turns[label]), label, rng)
            else:
                yield self._beginning(self._gestures[rng.integers(len(self._gestures))], rng)

    def encode(self, examples: Sequence[Example]) -> tuple[NDArray[Any], NDArray[np.int64]]:
        inputs = np.stack([self.kind.encode(each.poses, each.times_s) for each in examples])
        return inputs, np.array([each.label for each in examples], np.int64)

    def _example(self, take: BodyTake, label: int, rng: Generator) -> Example:
        if not take.poses:
            return self._nobody(label, take.person)
        poses = take.poses if take.label in RESTING else gesturing(take.poses)
        if self.kind.votes:
            pose = poses[int(rng.integers(len(poses)))]
            return Example([pose], np.array([pose.time_s]), label, take.person)
        first_s, last_s = poses[0].time_s, poses[-1].time_s
        least_s = ready_s(poses)
        end_s = min(rng.uniform(first_s + least_s, last_s + 0.3), last_s)
        # A camera starts to follow a body only as its arms rise, at any phase of a repetition.
        start_s = -np.inf
        if rng.random() < 0.6:
            start_s = first_s + rng.integers(2) * rng.uniform(0, max(end_s - first_s - least_s, 0))
        return self._window(take, start_s, end_s, label, rng)

    def _beginning(self, take: BodyTake, rng: Generator) -> Example:
        """No gesture yet: a body from before its arms have risen."""
        active = gesturing(take.poses)
        first_s, last_s = active[0].time_s, active[-1].time_s
        before = [pose for pose in take.poses if pose.time_s < first_s]
        if not before:
            return self._nobody(0, take.person)
        if self.kind.votes:
            pose = before[rng.integers(len(before))]
            return Example([pose], np.array([pose.time_s]), 0, take.person)
        rising_s = min(_BEGINNING_S, _BEGINNING_SHARE * (last_s - first_s))
        start_s = rng.uniform(before[0].time_s, first_s)
        return self._window(take, start_s, first_s + rng.uniform(0, rising_s), 0, rng)

    def _window(
        self, take: BodyTake, start_s: float, end_s: float, label: int, rng: Generator
    ) -> Example:
        poses = [pose for pose in take.poses if start_s <= pose.time_s <= end_s]
        ages_s = self.kind.ages_s * np.exp(rng.uniform(-_TEMPO, _TEMPO))
        return Example(poses, (poses[-1].time_s if poses else end_s) - ages_s, label, take.person)

    def _nobody(self, label: int, person: str) -> Example:
        is_taught = label == 0 and NO_PERSON in self.classes
        label = self.classes.index(NO_PERSON) if is_taught else label
        return Example((), np.zeros(1) if self.kind.votes else -self.kind.ages_s, label, person)


def _round(counts: Sequence[int]) -> list[int]:
    """Every class once. None is the most varied, and has up to half if it has the takes."""
    gestures = range(1, len(counts))
    nones = int(np.clip(round(counts[0] / np.median(counts[1:])), 1, len(gestures)))
    return [it for label in gestures for it in ([label, 0] if label <= nones else [label])]


def _in_turn(takes: Sequence[BodyTake], rng: Generator) -> Iterator[BodyTake]:
    while True:
        yield from (takes[index] for index in rng.permutation(len(takes)))
