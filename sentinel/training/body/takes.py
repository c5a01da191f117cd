"""One person's performance of one class, as the pipeline followed it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose

_HELD_S = np.arange(21) * 0.15
_READY_S, _READY_SHARE = 1.3, 0.75


@dataclass(frozen=True, slots=True, eq=False)
class BodyTake:
    label: str
    person: str
    poses: Sequence[BodyPose]
    """In order of time. A still has one, and a clip with nobody in it has none."""
    sensor: str = "rgb"


def held(poses: Sequence[BodyPose]) -> Sequence[BodyPose]:
    """A still as a camera would see it: the same pose for a whole window."""
    if len(poses) != 1:
        return poses
    return [replace(poses[0], time_s=time_s) for time_s in _HELD_S.tolist()]


def gesturing(poses: Sequence[BodyPose]) -> Sequence[BodyPose]:
    """Those with an arm out of the neutral space. If hardly any are, that says nothing: all."""
    active = [pose for pose in poses if pose.activity != Activity.NEUTRAL]
    return active if len(active) >= 0.2 * len(poses) else poses


def ready_s(poses: Sequence[BodyPose]) -> float:
    """How much of this gesture must be seen before it can be named."""
    return min(_READY_S, _READY_SHARE * (poses[-1].time_s - poses[0].time_s))
