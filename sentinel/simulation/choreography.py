"""A hand's movement as a sum of eased steps, and the means to write one."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats
from sentinel.simulation.hand import (
    FINGER_ANGLES,
    POSE_SIZE,
    THUMB_ANGLES,
    HandShape,
    hand_joints,
    named_pose,
)
from sentinel.simulation.space import ease, rotation

# After the pose come the wrist's pitch, yaw and roll, then its shift in hand lengths.
_TURN, _SHIFT = slice(POSE_SIZE, POSE_SIZE + 3), slice(POSE_SIZE + 3, POSE_SIZE + 6)
_CHANNELS = POSE_SIZE + 6
_DRIFT = np.array([0.012] * POSE_SIZE + [0.04, 0.05, 0.035, 0.03, 0.03, 0.03])

Triple = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Fold:
    """The fingers start to close over the thumb, are closed, and start to open again."""

    start_s: float
    closed_s: float
    released_s: float

    def after(self, delay_s: float) -> Fold:
        return Fold(self.start_s + delay_s, self.closed_s + delay_s, self.released_s + delay_s)


@dataclass(frozen=True, slots=True, eq=False)
class Movement:
    """Holds its first pose before time 0 and its last after `duration_s`."""

    kind: str
    duration_s: float
    folds: tuple[Fold, ...]
    first: Floats
    changes: Floats
    """A row for each step and a column for each channel, as are `starts_s` and `lengths_s`."""
    starts_s: Floats
    lengths_s: Floats
    drift: Floats
    """Amplitudes, angular frequencies and phases of the sway that no living hand is without."""

    def channels(self, times: Floats) -> Floats:
        at = np.asarray(times, float)[:, None, None]
        steps = self.changes * ease((at - self.starts_s) / self.lengths_s)
        amplitude, frequency, phase = self.drift
        sway = amplitude * np.sin(at * frequency + phase)
        total: Floats = self.first + steps.sum(axis=1) + sway.sum(axis=1)
        return total

    def joints(self, times: Floats, shape: HandShape) -> Floats:
        """(T, 21, 3) joints of a right hand in the frame of `hand.py`, wrist motion included."""
        return channel_joints(self.channels(times), shape)


def channel_joints(channels: Floats, shape: HandShape) -> Floats:
    turn = rotation(*channels[:, _TURN].T)
    joints = hand_joints(channels[:, :POSE_SIZE], shape)
    return joints @ turn.transpose(0, 2, 1) + channels[:, None, _SHIFT]


class Script:
    """Writes a movement step by step, with one person's habits."""

    def __init__(self, rng: Generator, first_pose: str) -> None:
        self.rng = rng
        self.now_s = 0.0
        self._habits: dict[str, Floats] = {}
        self._first = np.concatenate([self._pose(first_pose), np.zeros(6)])
        self._state = self._first
        self._steps: list[tuple[Floats, Floats, Floats]] = []
        ripple = np.linspace(0, rng.uniform(0, 0.25), 4)[:: rng.choice([-1, 1])]
        self._finger_lags = np.repeat(ripple, 4)
        # Closing the fingers pulls most wrists back a little, and some people nod theirs instead.
        self._pitch_per_bend = rng.uniform(-0.2, 0.15)

    def hold(self, duration_s: float) -> None:
        self.now_s += float(duration_s)

    def move(
        self,
        duration_s: float,
        pose: str | None = None,
        *,
        turn: Triple | None = None,
        shift: Triple | None = None,
        thumb_lag: float = 0.0,
    ) -> None:
        """Moves to a pose, a turn of the wrist (pitch, yaw, roll in degrees) and a shift of it.

        `thumb_lag` is the share of the step that the thumb waits; if negative, the fingers wait.
        """
        target = self._state.copy()
        if turn is not None:
            target[_TURN] = np.radians(turn)
        if shift is not None:
            target[_SHIFT] = shift
        if pose is not None:
            target[:POSE_SIZE] = self._pose(pose)
            if turn is None:
                bend = (target - self._state)[1:16:4].mean()
                target[_TURN.start] += self._pitch_per_bend * bend
        waits = np.zeros(_CHANNELS)
        waits[FINGER_ANGLES] = self._finger_lags + max(-thumb_lag, 0)
        waits[THUMB_ANGLES] = max(thumb_lag, 0)
        shares = 1 - waits
        shares[FINGER_ANGLES] = 1 - waits[FINGER_ANGLES].max() - max(thumb_lag, 0) / 2
        self._steps.append(
            (target - self._state, self.now_s + waits * duration_s, shares * duration_s)
        )
        self._state = target
        self.now_s += float(duration_s)

    def finish(self, kind: str, duration_s: float, folds: tuple[Fold, ...] = ()) -> Movement:
        steps = np.array(self._steps).reshape(-1, 3, _CHANNELS)
        changes, starts_s, lengths_s = steps[steps[:, 1].min(axis=1) < duration_s].swapaxes(0, 1)
        size = (2, _CHANNELS)
        drift = np.array(
            [
                _DRIFT * self.rng.uniform(0.3, 1.3) * self.rng.uniform(0.3, 1, size) * [[1], [0.4]],
                self.rng.uniform(0.4, 1.6, size) * [[1.3], [4.5]],
                self.rng.uniform(0, 2 * np.pi, size),
            ]
        )
        return Movement(kind, duration_s, folds, self._first, changes, starts_s, lengths_s, drift)

    def _pose(self, name: str) -> Floats:
        if name not in self._habits:
            self._habits[name] = named_pose(name, self.rng)
        if name == "folded" and "tucked" in self._habits:
            self._habits[name][THUMB_ANGLES] = self._habits["tucked"][THUMB_ANGLES]
        return self._habits[name] + self.rng.normal(0, 0.02, POSE_SIZE)
