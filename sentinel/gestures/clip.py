"""Turns a hand's poses into the fixed-size input of a landmark network, for training and use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.hands.pose import KNUCKLES, HandPose, hand_length, palm_centre, tilt, upright

CONTEXT_SIZE = 8
_MAX_GAP_S = 0.16


@dataclass(frozen=True)
class Landmarks:
    """One hand over time. Times increase, and have gaps where the hand was not read."""

    times_s: Floats
    points: Floats
    """Pixels, of shape (times, 21, 2)."""

    @classmethod
    def of(cls, poses: Sequence[HandPose]) -> Self:
        return cls(np.array([p.time_s for p in poses]), np.array([p.points for p in poses]))

    def nearest(self, times_s: Floats) -> tuple[NDArray[np.intp], NDArray[np.bool]]:
        """The index of the reading closest to each time, and whether it is close enough to use."""
        index = np.searchsorted((self.times_s[1:] + self.times_s[:-1]) / 2, times_s)
        return index, np.abs(self.times_s[index] - times_s) <= _MAX_GAP_S

    def clips(
        self, ends_s: Floats, ages_s: Floats
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The shapes (ends, ages, 21, 2) and contexts (ends, ages, 8) `ages_s` before each end.

        A shape is upright, a hand length tall, and has its thumb on the left. Its context holds
        what that leaves out: whether it was seen, its tilt, place, size and mirroring.
        """
        index, seen = self.nearest(ends_s[:, None] - ages_s)
        weights = seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        lengths, shapes = self._lengths[index], self._shapes[index]
        length = np.maximum((lengths * weights).sum(axis=1, keepdims=True), 1e-6)
        breadth = shapes[:, :, KNUCKLES[-1], 0] - shapes[:, :, KNUCKLES[0], 0]
        mirror = np.where((breadth / lengths * weights).sum(axis=1, keepdims=True) < 0, -1.0, 1.0)
        # Half-way between each reading's own size, which is noisy, and the clip's.
        shapes = shapes / np.sqrt(lengths * length)[..., None, None]
        shapes[..., 0] *= mirror[..., None]

        centres, angles = palm_centre(self.points)[index], tilt(self.points)[index]
        places = np.arcsinh(2 * (centres - centres[:, -1:]) / length[..., None]) / 2
        context = np.stack(
            np.broadcast_arrays(
                1.0,
                np.cos(angles),
                np.sin(angles) * mirror,
                places[..., 0] * mirror,
                places[..., 1],
                np.log(lengths / length),
                np.clip(32 / length, 0.3, 2),  # Small hands are read less well.
                mirror,
            ),
            axis=-1,
        )
        return (
            (shapes * seen[..., None, None]).astype(np.float32),
            (context * seen[..., None]).astype(np.float32),
        )

    @cached_property
    def _lengths(self) -> Floats:
        return hand_length(self.points)

    @cached_property
    def _shapes(self) -> Floats:
        return upright(self.points, 1.0)
