"""Both arms over time, and the means to write such a movement.

Places and directions are (out, up, forward), in metres on a person of the model's height. Out is
away from the midline, so the same numbers serve either arm. A shoulder is at (0.175, 1.385, 0)
and reaches 0.54; the face is at (0, 1.6, 0.1) and the top of the head at 1.73.
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats
from sentinel.simulation.choreography import Triple
from sentinel.simulation.hand import POSE_SIZE, named_pose
from sentinel.simulation.space import ease

WRIST, ELBOW, PALM, FINGERS = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 12)
LEAN, BUSY, HAND = 12, 13, slice(14, 14 + POSE_SIZE)

IN, OUT = (-1.0, 0.0, 0.0), (1.0, 0.0, 0.0)
DOWN, UP = (0.0, -1.0, 0.0), (0.0, 1.0, 0.0)
BACK, FORWARD = (0.0, 0.0, -1.0), (0.0, 0.0, 1.0)

_SAMPLES_PER_S = 30
_SWAY = ((0.002, 0.012), (0.6, 3), (0, 7))
# The wrist's direction outweighs the forearm's by this much, where one is given.
_WRIST_FIRMNESS = 2.5


@dataclass(frozen=True, slots=True)
class Arm:
    wrist: Triple
    hand: str = "relaxed"
    """A key of `hand.POSES`."""
    palm: Triple = (-0.7, -0.1, 0.7)
    fingers: Triple = (0.0, 0.0, 0.0)
    """Where an open hand would point. Without it, the wrist is straight."""
    elbow: Triple = (0.45, -1.0, -0.2)
    lean: float = 0.0
    """How far the trunk bends forward, in radians."""

    def moved(self, out: float = 0.0, up: float = 0.0, forward: float = 0.0) -> Self:
        x, y, z = self.wrist
        return replace(self, wrist=(x + out, y + up, z + forward))


REST = Arm((0.24, 0.865, 0.06), palm=(-0.85, 0.0, -0.5), elbow=(0.3, -0.2, -1.0))

Pair = tuple[Arm, Arm]
"""Left, then right."""


@dataclass(frozen=True, slots=True)
class Bout:
    """One repetition: it sets out, is at its furthest, and is back."""

    start_s: float
    peak_s: float
    end_s: float


@dataclass(frozen=True, slots=True, eq=False)
class ArmMovement:
    """In the scene's time. It holds its first pose before its start, and its last after its end."""

    kind: str
    bouts: tuple[Bout, ...]
    times_s: Floats
    samples: Floats
    """For each time and arm, the channels that this module names."""
    lag_s: float
    """How far the left arm is behind the right."""
    sway: Floats
    """Amplitudes, angular frequencies and phases, for each wrist and axis."""

    @property
    def duration_s(self) -> float:
        return float(self.times_s[-1])

    def after(self, delay_s: float) -> Self:
        """With a negative delay, it is already under way at time 0."""
        bouts = tuple(Bout(*(time_s + delay_s for time_s in astuple(bout))) for bout in self.bouts)
        return replace(self, bouts=bouts, times_s=self.times_s + delay_s)

    def channels(self, time_s: float) -> Floats:
        last = len(self.times_s) - 1
        places = np.interp([time_s - self.lag_s, time_s], self.times_s, np.arange(last + 1))
        before = places.astype(int)
        first, second = (self.samples[at, [0, 1]] for at in (before, np.minimum(before + 1, last)))
        channels: Floats = first + (second - first) * (places - before)[:, None]
        amplitude, frequency, phase = self.sway
        channels[:, WRIST] += amplitude * np.sin(frequency * time_s + phase)
        return channels


class ArmScript:
    """Writes a movement step by step, with one person's habits. It starts at rest."""

    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self._hands: dict[str, Floats] = {}
        self._habit = rng.normal(0, 0.012, (2, HAND.stop))
        self._habit[:, ELBOW.start : FINGERS.stop] *= 10
        self._habit[:, LEAN:] = 0
        self._times_s = [0.0]
        self._samples = [self._channels((REST, REST))]
        self._bouts: list[Bout] = []

    @property
    def now_s(self) -> float:
        return self._times_s[-1]

    def hold(self, duration_s: float) -> None:
        self._add(self.now_s + duration_s, self._samples[-1])

    def move(self, duration_s: float, left: Arm, right: Arm | None = None) -> None:
        """Takes the wrists there directly. Without `right`, the arms mirror each other."""
        start, end = self._samples[-1], self._channels((left, right or left))
        # A hand that rises or falls passes in front of the shoulder, not through it.
        bulge_m = 0.9 * np.abs(end - start)[:, 1].clip(0, 0.9)

        def between(progress: float) -> Floats:
            eased = float(ease(progress))
            channels = start + (end - start) * eased
            channels[:, 2] += bulge_m * eased * (1 - eased)
            return channels

        self._sample(duration_s, between)

    def trace(self, duration_s: float, path: Callable[[float], Pair]) -> None:
        """Follows `path` from 0 to 1, closing any gap to its start along the way."""
        gap = self._samples[-1] - self._channels(path(0))
        self._sample(duration_s, lambda at: self._channels(path(at)) + gap * ease(1 - 2 * at))

    def rest(self) -> None:
        self.move(self.rng.uniform(0.5, 0.9), REST)

    def mark(self, start_s: float, peak_s: float) -> None:
        """Records a bout that ends now."""
        self._bouts.append(Bout(start_s, peak_s, self.now_s))

    def finish(self, kind: str) -> ArmMovement:
        sway = np.array([self.rng.uniform(low, high, (2, 3)) for low, high in _SWAY])
        times_s, samples = np.array(self._times_s), np.array(self._samples)
        lag_s = self.rng.uniform(-0.06, 0.06)
        return ArmMovement(kind, tuple(self._bouts), times_s, samples, lag_s, sway)

    def finish_as_one_bout(self, kind: str) -> ArmMovement:
        """The arms come to rest first."""
        peak_s = self.now_s / 2
        self.rest()
        self.mark(0.0, peak_s)
        return self.finish(kind)

    def _sample(self, duration_s: float, channels: Callable[[float], Floats]) -> None:
        start_s, count = self.now_s, math.ceil(duration_s * _SAMPLES_PER_S)
        for step in range(1, count + 1):
            self._add(start_s + duration_s * step / count, channels(step / count))

    def _add(self, time_s: float, channels: Floats) -> None:
        self._times_s.append(float(time_s))
        self._samples.append(channels)

    def _channels(self, arms: Pair) -> Floats:
        rows = np.empty((2, HAND.stop))
        for row, arm in zip(rows, arms, strict=True):
            if arm.hand not in self._hands:
                self._hands[arm.hand] = named_pose(arm.hand, self.rng)
            row[: HAND.start] = (
                *arm.wrist,
                *arm.elbow,
                *arm.palm,
                *arm.fingers,
                arm.lean,
                arm != REST,
            )
            row[HAND] = self._hands[arm.hand]
        rows[:, FINGERS] *= _WRIST_FIRMNESS
        return rows + self._habit


def within(rng: Generator, low: Triple, high: Triple) -> Triple:
    out, up, forward = rng.uniform(low, high).tolist()
    return out, up, forward


def one_arm(active: Arm, *, right: bool, other: Arm = REST) -> Pair:
    return (other, active) if right else (active, other)


def swung(angle_deg: float, reach_m: float = 0.53, forward: float = 0.2, hand: str = "open") -> Arm:
    """An arm swung sideways from hanging (0) through level (90) and overhead (180) to crossed.

    `forward` tilts the plane of the swing towards the front, in radians.
    """
    sin, cos = math.sin(math.radians(angle_deg)), math.cos(math.radians(angle_deg))
    flat_m = reach_m * math.cos(forward)
    shrug_m = 0.05 * max(-cos, 0)
    wrist = (0.175 + flat_m * sin, 1.385 + shrug_m - flat_m * cos, reach_m * math.sin(forward))
    return Arm(wrist, hand, FORWARD, elbow=(max(-cos, 0.2), -abs(sin), -0.6 * max(cos, 0)))
