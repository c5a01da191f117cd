"""Takes from the simulator's hand model, projected and given noise. They cost no rendering."""

import numpy as np
from numpy.random import Generator

from sentinel.gestures.clip import Landmarks
from sentinel.simulation.choreography import Movement
from sentinel.simulation.hand import HandShape
from sentinel.simulation.movements import look_alike, signal
from sentinel.simulation.space import rotation
from sentinel.training.signal.noise import frame_times, hand_size_px, misread
from sentinel.training.signal.takes import Take

_NEAREST_LOOK_ALIKES = ("open_and_fist", "open_and_fist", "finger_flap", "thumb_tucks", "count")


def hard_look_alike(rng: Generator, duration_s: float) -> Movement:
    kind = str(rng.choice(_NEAREST_LOOK_ALIKES)) if rng.random() < 0.5 else None
    return look_alike(rng, duration_s, kind)


def kinematic_take(rng: Generator) -> Take:
    movement = signal(rng, folds=2) if rng.random() < 0.4 else hard_look_alike(rng, 5.0)
    times = frame_times(movement.duration_s, rng)
    pitch, yaw = np.radians(rng.triangular((-50, -55), 0, (50, 55)))
    joints = movement.joints(times, HandShape.random(rng)) @ rotation(pitch, yaw).T
    points = misread(joints[..., :2] * (1, -1), hand_size_px(rng), rng)
    return Take(Landmarks(times, points), movement.folds)
