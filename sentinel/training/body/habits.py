"""Learns from the takes where and for how long the arms are in each gesture."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.geometry import Floats
from sentinel.gestures.body.model import RESTING
from sentinel.gestures.body.repertoire import Habit, Repertoire, distances, outline, swing
from sentinel.training.body.takes import BodyTake, gesturing, held, ready_s

_MAX_OUTLINES = 120
_STEP_S = 0.3
_COVERED, _MARGIN = 0.9, 1.5
_SWING_SHARE, _JITTER = 0.7, 0.05
_MIN_RADIUS, _MAX_RADIUS = 0.15, 0.26


def learn_repertoire(takes: Sequence[BodyTake], rng: Generator) -> Repertoire:
    names = sorted({take.label for take in takes} - RESTING)
    habits = {name: _habit([it for it in takes if it.label == name], rng) for name in names}
    return Repertoire({name: habit for name, habit in habits.items() if habit})


def _habit(takes: Sequence[BodyTake], rng: Generator) -> Habit | None:
    """None if no arm was ever seen, as in takes without keypoints."""
    bouts = [(take.person, gesturing(held(take.poses))) for take in takes if take.poses]
    # Where the detector missed the raised arm, a take would pass off standing as the gesture.
    bouts = [it for it in bouts if it[1][0].activity != Activity.NEUTRAL] or bouts
    moments = [(person, part) for person, poses in bouts for part in _moments(poses)]
    chosen = [moments[index] for index in rng.permutation(len(moments))[:_MAX_OUTLINES]]
    outlines = np.array([outline(poses) for _, poses in chosen])
    if np.isnan(outlines).all():
        return None
    # An outline with a joint missing would be near anything that the other joints do.
    missing = np.isnan(outlines).sum(axis=1)
    kept = missing <= np.median(missing)
    people = np.array([person for person, _ in chosen])[kept]
    times_s = [(ready_s(poses), poses[-1].time_s - poses[0].time_s) for _, poses in bouts]
    wait_s, lasts_s = np.quantile(times_s, 0.25, axis=0).tolist()
    swings = np.quantile([swing(each) for each in outlines[kept]], 1 - _COVERED)
    least_swing = _SWING_SHARE * float(swings) - _JITTER
    radius = _radius(outlines[kept], people)
    return Habit(outlines[kept], radius, wait_s, lasts_s - wait_s, least_swing)


def _moments(poses: Sequence[BodyPose]) -> Iterator[Sequence[BodyPose]]:
    """The bout as it stands at each moment from when it can be named."""
    first_s = poses[0].time_s + ready_s(poses)
    for end_s in np.arange(first_s, max(poses[-1].time_s - _STEP_S, first_s) + 1e-6, _STEP_S):
        yield [pose for pose in poses if pose.time_s <= end_s]


def _radius(outlines: Floats, people: NDArray[np.str_]) -> float:
    """From how far each outline is from the nearest of anyone else."""
    if len(set(people)) < 2:
        return (_MIN_RADIUS + _MAX_RADIUS) / 2
    nearest = [
        min(float(distances(outlines[people != person], own).min()), _MAX_RADIUS)
        for own, person in zip(outlines, people, strict=True)
    ]
    return float(np.clip(_MARGIN * np.quantile(nearest, _COVERED), _MIN_RADIUS, _MAX_RADIUS))
