"""Simulated everyday movement, which every landmark model learns as no gesture."""

import numpy as np
from numpy.random import Generator

from sentinel.gestures.inputs import History
from sentinel.simulation.hand import HandShape
from sentinel.simulation.movements import look_alike, signal
from sentinel.simulation.space import rotation
from sentinel.training.data.hands import ClipHand

_DURATION_S = 7.0


def everyday_hand(rng: Generator, kind: str | None = None) -> ClipHand:
    is_signal = kind is None and rng.random() < 0.06
    movement = signal(rng) if is_signal else look_alike(rng, _DURATION_S, kind)
    times = np.arange(0, movement.duration_s, 1 / 15)
    pitch, yaw, roll = np.radians(rng.triangular((-45, -55, -60), 0, (45, 55, 60)))
    joints = movement.joints(times, HandShape.random(rng)) @ rotation(pitch, yaw, roll).T
    return ClipHand(History(times, joints[..., :2] * np.array([rng.choice([-1, 1]), -1])), None)
