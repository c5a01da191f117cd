"""Draws the whole depth clips that a depth network learns from."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats, Image
from sentinel.training.data.clip import Clip
from sentinel.training.data.depth import spread
from sentinel.training.fitting import Batch

_TRIM = 0.15


class DepthLessons:
    def __init__(
        self,
        clips: Sequence[Clip],
        read: Callable[[Clip], Image],
        classes: Sequence[str],
        frames: int,
    ) -> None:
        self._clips = clips
        self._read = read
        self._labels = np.array([classes.index(clip.label) for clip in clips])
        self.two_handed: list[str] = []
        self.ages_s: Floats = np.linspace(1, 0, frames)
        """As shares of a clip, whatever its length."""

    def batches(self, size: int, rng: Generator) -> Iterator[Batch]:
        while True:
            chosen = rng.integers(len(self._clips), size=size)
            trims = rng.uniform((0, 1 - _TRIM), (_TRIM, 1), (size, 2))
            crops = [
                spread(self._read(self._clips[index]), len(self.ages_s), *trim)
                for index, trim in zip(chosen, trims, strict=True)
            ]
            yield Batch((np.array(crops),), self._labels[chosen])
