"""Makes landmarks look as the pipeline reads them from another camera, at another distance."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from sentinel.geometry import Floats
from sentinel.gestures.clip import Landmarks
from sentinel.hands.pose import hand_length, palm_centre
from sentinel.simulation.space import rotation
from sentinel.training.signal.takes import Take

_FINGER_OF = np.array([0] + [finger for finger in range(5) for _ in range(4)])
_ALONG_FINGER = np.array([0.0] + [0.0, 0.4, 0.7, 1.0] * 5)[:, None]


def hand_size_px(rng: Generator) -> float:
    return float(22 * np.exp(rng.exponential(0.7)))


def misread(points: Floats, length_px: float, rng: Generator) -> Floats:
    """Exact points in hand lengths, as pixels with the landmark model's bias, jitter and slips."""
    count = len(points)
    level = (0.004 + 0.35 / length_px) * rng.uniform(0.5, 1.8)
    bias = rng.normal(0, 0.012, (21, 2)) + rng.normal(0, 0.02, (5, 2))[_FINGER_OF] * _ALONG_FINGER
    jitter = 0.6 * _wander(rng, (count, 21, 2))
    jitter += 1.5 * _wander(rng, (count, 5, 2))[:, _FINGER_OF] * _ALONG_FINGER
    read = points + bias + level * jitter
    # Now and then the thumb, or the whole hand, is read for a frame in a pose from another moment.
    centres = palm_centre(read)[:, None]
    elsewhen = (read - centres)[rng.integers(count, size=count)] + centres
    slip_rate = rng.uniform(0, 3) * level
    thumbs, hands = rng.random(count) < 2 * slip_rate, rng.random(count) < slip_rate / 3
    read[thumbs, 2:5] = elsewhen[thumbs, 2:5]
    read[hands] = elsewhen[hands]
    return np.asarray(read * length_px)


def refilmed(take: Take, rng: Generator) -> Take:
    """Mirrored, tilted, foreshortened, carried along by a walk, and with readings missing."""
    times, points = take.landmarks.times_s, take.landmarks.points
    turn = rotation(roll=rng.normal(0, 0.25))[:2, :2]
    points = (points * rng.uniform(0.85, 1.1, 2) * np.array([rng.choice([-1, 1]), 1])) @ turn.T
    if rng.random() < 0.25:
        velocity = rng.normal(0, (3.5, 0.6))
        bob = rng.uniform(0, 0.15, 2) * np.sin(np.outer(times, (1, 2)) * rng.uniform(4.5, 7))
        walk = (np.outer(times, velocity) + bob) * np.median(hand_length(points))
        points = points + walk[:, None]

    kept = rng.random(len(times)) > rng.choice([0, 0, 0.1, 0.3])
    if rng.random() < 0.3:
        kept &= np.abs(times - rng.uniform(times[0], times[-1])) > rng.uniform(0.1, 0.8)
    if rng.random() < 0.3:
        kept &= times >= rng.uniform(times[0], (times[0] + times[-1]) / 2)
    if take.folds and rng.random() < 0.3:
        # A still hand is read only four times a second, until its shape changes.
        kept &= (times > take.folds[0].start_s - 0.1) | (np.arange(len(times)) % 4 == 0)
    kept[-2:] = True
    return Take(Landmarks(times[kept], points[kept]), take.folds)


def frame_times(duration_s: float, rng: Generator) -> Floats:
    return np.arange(0, duration_s, 1 / rng.choice([8, 10, 12.5, 15, 15, 15, 20]))


def _wander(rng: Generator, shape: tuple[int, ...]) -> Floats:
    memory = rng.uniform(0.2, 0.85)
    return np.asarray(lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape), 0))
