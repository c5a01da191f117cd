"""A camera on which a simulated person appears, signals and is gone, by a known timetable."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import signalling
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing

PERIOD_S = 15
"""Long enough for a person's track to lapse, so that each signal is an alert of its own."""
_RATE = 15


@dataclass(frozen=True, slots=True)
class Timetable:
    first_at: float
    """When the first signal's third fold closed, as a time of day."""

    def number_at(self, at: float) -> int:
        """Of the nearest signal."""
        return round((at - self.first_at) / PERIOD_S)

    def wait_for(self, offset_s: float) -> int:
        """Sleeps until so long after a signal, and gives its number."""
        number = math.ceil((time.time() - offset_s - self.first_at) / PERIOD_S)
        time.sleep(max(self.first_at + number * PERIOD_S + offset_s - time.time(), 0))
        return number


@contextmanager
def signalling_at(url: str, folder: Path) -> Iterator[Timetable]:
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.4)
    scene = signalling(0, hand_px=64, movement=movement, size=(640, 360), start_s=2.0)
    empty = replace(scene, actors=()).render(0)
    pictures = [scene.render(number / _RATE) for number in range(int(scene.duration_s * _RATE))]
    pictures += [empty] * (PERIOD_S * _RATE - len(pictures))
    clip = write_clip(folder / "signal.mp4", pictures, rate=_RATE, gop_size=_RATE, max_b_frames=0)
    with publishing(clip, url, loop=True):
        yield Timetable(time.time() + scene.signals[0].folds[2].closed_s)
