"""Keeps a body model to the movements that it was taught.

A classifier gives one of its classes to anything, and to arms that are still on their way up. So
a class is open only once the arms have been out for a while, where its takes had them.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.bodies.trunk import ELBOWS, WRISTS
from sentinel.geometry import Floats
from sentinel.gestures.body.joints import about_shoulders, joints_at

PAUSE_S = 1.0
"""Arms that stay down for this long begin another bout."""
_RISING_S = 0.3
_OUTLINE_S = 1.8
_WEIGHTS = np.tile(np.repeat([0.5, 0.5, 1, 1], 2), 2)
_MEAN_S = 0.1, 0.45
_FADE = 0.4
"""A class closes over this share of its radius, so that noise does not switch it."""


def bout(poses: Sequence[BodyPose]) -> Sequence[BodyPose]:
    """The poses since the arms last rose."""
    first, out_s = len(poses) - 1, poses[-1].time_s
    for index in reversed(range(len(poses))):
        if out_s - poses[index].time_s > PAUSE_S:
            break
        if poses[index].activity != Activity.NEUTRAL:
            first, out_s = index, poses[index].time_s
    return poses[first:]


def outline(poses: Sequence[BodyPose]) -> Floats:
    """The corners of the box that each elbow and wrist has lately kept to. NaN if it is unseen."""
    end_s = poses[-1].time_s
    start_s = min(max(poses[0].time_s + _RISING_S, end_s - _OUTLINE_S), end_s)
    points, seen = joints_at(poses, np.linspace(start_s, end_s, 15))
    points = about_shoulders(points, seen)
    corners = np.full((2, 4, 2), np.nan)
    for slot, joint in enumerate(ELBOWS + WRISTS):
        if count := int(seen[:, joint].sum()):
            ordered = np.sort(points[seen[:, joint] > 0, joint], axis=0)
            corners[:, slot] = ordered[[count // 8, -1 - count // 8]]
    return corners.ravel()


def distances(outlines: Floats, other: Floats) -> Floats:
    """In trunk lengths, over the joints that both have. Infinite if they share none."""
    squares = np.square(outlines - other)
    weights = _WEIGHTS * ~np.isnan(squares)
    totals = weights.sum(axis=1)
    means = np.nansum(squares * weights, axis=1) / np.maximum(totals, 1e-9)
    return np.where(totals > 0, np.sqrt(means), np.inf)


def swing(outlined: Floats) -> float:
    """How far the wrist that moves most has gone, in trunk lengths."""
    low, high = np.nan_to_num(outlined).reshape(2, 4, 2)[:, 2:]
    return float(np.linalg.norm(high - low, axis=1).max())


@dataclass(frozen=True, slots=True)
class Habit:
    """How one gesture was made in training."""

    outlines: Floats
    radius: float
    """How far from the nearest outline another person's may be."""
    wait_s: float
    spare_s: float
    """How long it goes on after `wait_s`."""
    least_swing: float
    """Tells a small movement from a hand that is held in the same place."""

    def openness(self, outlined: Floats, lasted_s: float) -> float:
        if lasted_s < self.wait_s or swing(outlined) < self.least_swing:
            return 0.0
        beyond = distances(self.outlines, outlined).min() / self.radius - 1
        return float(np.clip(1 - beyond / _FADE, 0, 1))


@dataclass(frozen=True, slots=True)
class Repertoire:
    habits: Mapping[str, Habit]

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(
            {
                name: Habit(np.array(it.pop("outlines"), float), **it)
                for name, it in json.loads(text).items()
            }
        )

    @property
    def mean_s(self) -> float:
        """Verdicts are averaged for as long as lets the shortest gesture still be decided."""
        spare_s = min((habit.spare_s for habit in self.habits.values()), default=1.0)
        return float(np.clip(spare_s / 3, *_MEAN_S))

    def as_note(self) -> dict[str, Any]:
        return {
            name: asdict(it) | {"outlines": it.outlines.round(2).tolist()}
            for name, it in self.habits.items()
        }

    def openness(self, poses: Sequence[BodyPose], names: Sequence[str]) -> Floats:
        """For each name, from 0 to 1, whether the bout in `poses` could be that gesture."""
        lasted_s, outlined = poses[-1].time_s - poses[0].time_s, outline(poses)
        habits = map(self.habits.get, names)
        return np.array([it.openness(outlined, lasted_s) if it else 1.0 for it in habits])
