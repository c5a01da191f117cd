"""A person who stands or walks, and moves a raised hand or both arms.

The body's own frame has its origin between the feet and looks along z, so its right side is at
negative x. Its lengths are those of a person `MODEL_HEIGHT_M` tall. Everything about an arm is
worked out for the right one and mirrored.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from sentinel.geometry import Floats
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.arms.script import (
    BUSY,
    ELBOW,
    FINGERS,
    HAND,
    LEAN,
    PALM,
    REST,
    WRIST,
    ArmMovement,
)
from sentinel.simulation.choreography import Movement, Triple, channel_joints
from sentinel.simulation.hand import hand_joints
from sentinel.simulation.space import ease, rotation, unit

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")

MODEL_HEIGHT_M = 1.72
RAISE_S = 0.6

_SHOULDER = np.array([-0.175, 1.385, 0.0])
_SHRUG = np.array([0.015, 0.05, 0.0])
_HIPS = np.array([0.0, 0.9, 0.0])
_MIRROR = np.array([-1.0, 1.0, 1.0])
_UPPER_ARM_M, _FOREARM_M, _THIGH_M, _SHIN_M = 0.29, 0.25, 0.42, 0.41
_STRIDE_M = 1.3
_SITTING_DROP_M = 0.36
_HANGING_TURN = np.array([2.95, -1.05, 0.0])


class Bone(IntEnum):
    """Rows of a skeleton. Each right joint follows its left one."""

    ROOT = 0
    SHOULDER = 1
    ELBOW = 3
    WRIST = 5
    HIP = 7
    KNEE = 9
    ANKLE = 11


@dataclass(frozen=True, slots=True)
class Route:
    """A straight line along the floor, through (x, z) at `at_s`. Without a velocity, a spot."""

    x: float
    z: float
    facing: float
    """Radians from z towards x."""
    velocity: tuple[float, float] = (0.0, 0.0)
    at_s: float = 0.0
    stops_s: float = math.inf

    def walked_s(self, time_s: float) -> tuple[float, float]:
        """Seconds at full pace since `at_s`, and the share of that pace kept at `time_s`."""
        slowing = min(max(time_s - self.stops_s + 0.5, 0.0), 0.5)
        return min(time_s, self.stops_s) - self.at_s - slowing**2, 1 - 2 * slowing

    def position(self, time_s: float) -> Floats:
        walked_s, _ = self.walked_s(time_s)
        along_x, along_z = self.velocity
        return np.array([self.x + along_x * walked_s, 0, self.z + along_z * walked_s])


@dataclass(frozen=True, slots=True)
class Performance:
    """A movement that starts at `start_s`. The arm rises just before it and drops just after."""

    movement: Movement
    side: Side
    start_s: float
    wrist: Triple
    """Where a right wrist is held, in the body's frame."""
    turn: Triple
    """Pitch, yaw and roll of a right hand, in radians from fingers up and palm forward."""

    @property
    def end_s(self) -> float:
        return self.start_s + self.movement.duration_s


@dataclass(frozen=True, slots=True, eq=False)
class Posture:
    """A person at one moment, in the world's coordinates."""

    axes: Floats
    """Rows: the body frame's x, y and z, scaled to the person's height."""
    skeleton: Floats
    hands: Floats
    """The left hand's 21 joints, then the right's."""
    raised: tuple[bool, ...]


class _Arms(NamedTuple):
    """The left and the right, each as if it were a right one. Hands are relative to the wrists."""

    shoulders: Floats
    elbows: Floats
    wrists: Floats
    hands: Floats
    raised: tuple[bool, ...]
    lean: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Actor:
    appearance: Appearance
    route: Route
    performances: tuple[Performance, ...] = ()
    seated: bool = False
    arms: ArmMovement | None = None
    """Moves both arms, in place of any performances."""

    def posture(self, time_s: float) -> Posture:
        size = self.appearance.height_m / MODEL_HEIGHT_M
        heading = rotation(yaw=self.route.facing).T
        walked_s, pace = self.route.walked_s(time_s)
        speed = math.hypot(*self.route.velocity)
        vigour = min(speed / 1.3, 1.2) ** 0.5 * pace
        phase = 2 * math.pi * walked_s * speed**0.5 / (_STRIDE_M**0.5 * size)
        course = math.atan2(*self.route.velocity) - self.route.facing

        skeleton = np.zeros((13, 3))
        swings = [vigour * math.sin(phase + i * math.pi) for i in range(2)]
        arms = (
            self._gesture(self.arms, time_s, swings) if self.arms else self._perform(time_s, swings)
        )
        hands = arms.hands + arms.wrists[:, None]
        skeleton[Bone.SHOULDER : Bone.HIP] = np.concatenate(arms[:3])
        skeleton[Bone.SHOULDER : Bone.HIP : 2, 0] *= -1
        hands[0, :, 0] *= -1
        skeleton[Bone.HIP :: 2] = _leg(0.09, phase + math.pi, vigour, course)
        skeleton[Bone.HIP + 1 :: 2] = _leg(-0.09, phase, vigour, course)

        sway = 0.012 * math.sin(0.9 * time_s + 40 * size) + 0.015 * vigour * math.cos(phase)
        skeleton[Bone.ANKLE :, 0] -= sway
        drop = _SITTING_DROP_M if self.seated else skeleton[Bone.ANKLE :, 1].min() - 0.07
        axes = heading * size
        origin = self.route.position(time_s) + np.array([sway, -drop, 0]) @ axes
        placed = skeleton @ axes + origin
        if arms.lean:
            axes = rotation(pitch=arms.lean).T @ axes
            origin = placed[Bone.HIP : Bone.KNEE].mean(axis=0) - _HIPS @ axes
            placed[: Bone.HIP] = skeleton[: Bone.HIP] @ axes + origin
        return Posture(axes, placed, hands @ axes + origin, arms.raised)

    @property
    def _hand_length(self) -> float:
        """In the body's frame."""
        return self.appearance.hand_m / (self.appearance.height_m / MODEL_HEIGHT_M)

    def _perform(self, time_s: float, swings: list[float]) -> _Arms:
        arms = [self._arm(side, time_s, swing) for side, swing in zip(SIDES, swings, strict=True)]
        channels, wrists, turns, lifts = (np.array(column) for column in zip(*arms, strict=True))
        hands = channel_joints(channels, self.appearance.hand) * self._hand_length
        # The arm carries the wrist's shift, so that it is the same however the hand is turned.
        wrists += hands[:, 0]
        hands = (hands - hands[:, :1]) @ rotation(*turns.T).transpose(0, 2, 1)
        hints = np.array([-0.3, -0.2, -1.0]) + lifts[:, None] * [-0.05, -0.9, 0.8]
        shoulders = np.array([_SHOULDER, _SHOULDER])
        return _Arms(shoulders, *_reach(shoulders, wrists, hints), hands, tuple(lifts > 0))

    def _gesture(self, movement: ArmMovement, time_s: float, swings: list[float]) -> _Arms:
        channels = movement.channels(time_s)
        targets, hints, palms, fingers = (
            channels[:, part] * _MIRROR for part in (WRIST, ELBOW, PALM, FINGERS)
        )
        hanging = np.array([self._hanging(swing) for swing in swings])
        targets += (1 - channels[:, BUSY, None]) * (hanging - _MIRROR * REST.wrist)
        shoulders = _SHOULDER + ease((targets[:, 1:2] - 1.4) / 0.5) * _SHRUG
        elbows, wrists = _reach(shoulders, targets, hints)
        fingers = unit(fingers + unit(wrists - elbows))
        palms = unit(palms - fingers * (palms * fingers).sum(1, keepdims=True))
        turns = np.stack([np.cross(fingers, palms), fingers, palms], axis=1)
        hands = hand_joints(channels[:, HAND], self.appearance.hand) @ turns * self._hand_length
        raised = tuple(channels[:, BUSY] > 0)
        return _Arms(shoulders, elbows, wrists, hands, raised, float(channels[:, LEAN].max()))

    def _hanging(self, swing: float) -> Floats:
        height = 0.865 + 0.05 * max(swing, 0) ** 2
        return np.array([-0.13 - 0.11 * self.appearance.girth, height, 0.06 + 0.17 * swing])

    def _arm(self, side: Side, time_s: float, swing: float) -> tuple[Floats, Floats, Floats, float]:
        """The hand's channels, the wrist's place and turn, and how far the arm is raised."""
        channels = np.concatenate([self.appearance.resting_pose, np.zeros(6)])
        wrist = self._hanging(swing)
        turn = _HANGING_TURN - (0, 0, 0.35 * swing)
        for act in self.performances:
            outside_s = max(act.start_s - time_s, time_s - act.end_s)
            if act.side == side and outside_s < RAISE_S:
                lift = float(ease(1 - outside_s / RAISE_S))
                moved = act.movement.channels(np.array([time_s - act.start_s]))[0]
                wrist += lift * (act.wrist - wrist)
                wrist[2] += 0.6 * lift * (1 - lift)
                turn += lift * (act.turn - turn)
                return channels + lift * (moved - channels), wrist, turn, lift
        return channels, wrist, turn, 0.0


def _reach(shoulders: Floats, targets: Floats, hints: Floats) -> tuple[Floats, Floats]:
    """Elbows and wrists of right arms that come as near to `targets` as their length allows."""
    offsets = targets - shoulders
    towards = unit(offsets)
    span = np.minimum((offsets * towards).sum(1, keepdims=True), _UPPER_ARM_M + _FOREARM_M - 0.002)
    along = (span**2 + _UPPER_ARM_M**2 - _FOREARM_M**2) / (2 * span)
    outwards = unit(hints - towards * (hints * towards).sum(1, keepdims=True))
    bulge = np.sqrt(np.maximum(_UPPER_ARM_M**2 - along**2, 0))
    return shoulders + towards * along + outwards * bulge, shoulders + towards * span


def _leg(x: float, phase: float, vigour: float, course: float) -> Floats:
    """Hip, knee and ankle. The knee bends most while the leg swings forward."""
    thigh = vigour * (0.38 * math.sin(phase) + 0.08)
    shin = thigh - vigour * (0.12 + 0.9 * max(math.cos(phase + 0.5), 0) ** 2)
    forward = np.cumsum([0, _THIGH_M * math.sin(thigh), _SHIN_M * math.sin(shin)])
    down = np.cumsum([0, _THIGH_M * math.cos(thigh), _SHIN_M * math.cos(shin)])
    stance = x * np.array([1, 1.1, 1.2 - 0.4 * vigour])
    return np.array([stance + forward * math.sin(course), 0.9 - down, forward * math.cos(course)]).T
