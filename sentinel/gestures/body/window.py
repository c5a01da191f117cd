"""The last few seconds of a body, and how one kind of network is shown them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats

MAX_GAP_S = 0.3
"""A pose stands for the moments within this time of it."""


@dataclass(frozen=True, slots=True)
class Kind:
    encode: Callable[[Sequence[BodyPose], Floats], NDArray[Any]]
    """The network's input, without a batch axis, from poses and the times to sample them at.

    There may be no poses, or none near some of the times.
    """
    needs: Needs
    samples: int = 20
    window_s: float = 3.0
    votes: bool = False
    """Frame Vote: the network is shown one sample at a time, and the majority decides."""

    @property
    def ages_s(self) -> Floats:
        """How long before the present each sample is, the oldest first."""
        return np.arange(self.samples)[::-1] * self.window_s / self.samples


def sampled(poses: Sequence[BodyPose], times_s: Floats) -> list[BodyPose | None]:
    """The pose closest to each time, or None where the body was not followed."""
    if not poses:
        return [None] * len(times_s)
    gaps_s = np.abs(np.array([pose.time_s for pose in poses]) - times_s[:, None])
    return [poses[row.argmin()] if row.min() <= MAX_GAP_S else None for row in gaps_s]


def once_per_pose[Measure](measure: Callable[[BodyPose], Measure]) -> Callable[[BodyPose], Measure]:
    """Keeps each result for as long as its pose lives, since windows overlap."""
    results: WeakKeyDictionary[BodyPose, Measure] = WeakKeyDictionary()

    @wraps(measure)
    def remembered(pose: BodyPose) -> Measure:
        if pose not in results:
            results[pose] = measure(pose)
        return results[pose]

    return remembered
