"""An operator in orange gloves, who makes an action with one arm and a shape with the other."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sentinel.config.joint import ACTIONS
from sentinel.errors import SentinelError
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.simulation.arms.operators import LENSES, STANDING, Lens, operator
from sentinel.simulation.arms.script import (
    IN,
    REST,
    Arm,
    ArmMovement,
    ArmScript,
    Pair,
    one_arm,
    swung,
    within,
)
from sentinel.simulation.arms.shapes import shown
from sentinel.simulation.scene import Scene

ORANGE = (250, 105, 10)
SHAPE_ALONE, ACTION_ALONE, BOTH_ARMS = "shape_alone", "action_alone", "both_arms"
NEAR_MISSES = (SHAPE_ALONE, ACTION_ALONE, BOTH_ARMS)
"""Half a code, or an action made with both arms. None is a command."""

_SLOPPINESS = (0.5, 2.5)
_PERIOD_S = (0.9, 1.6)
# Standard deviations at a sloppiness of 1. That of a movement's size is of a ratio.
_ANGLE_DEG, _STRAY_DEG, _STRAY_M, _SIZE, _HAND_TURN = 5.0, 1.5, 0.012, 0.17, 0.08
_UNDER_WAY_S = 1.5

_Path = Callable[[float], Arm]
"""An arm at each moment of one repetition, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class _Orbit:
    """The wrist goes round an ellipse, which may be a line or a point."""

    angle_deg: float
    reach_m: float
    swing_deg: float = 0.0
    """To either side of `angle_deg`."""
    pump_m: float = 0.0
    """To either side of `reach_m`."""


_ORBITS = dict(
    zip(
        ACTIONS,
        (
            _Orbit(174, 0.52),
            _Orbit(165, 0.41, 17, 0.12),
            _Orbit(150, 0.51, 28),
            _Orbit(82, 0.52, 28),
            _Orbit(90, 0.53),
            _Orbit(132, 0.53),
        ),
        strict=True,
    )
)


def pilot(
    person: int,
    action: str,
    condition: str = "clear",
    *,
    shape: str | None = None,
    sloppiness: float | None = None,
    take: int = 0,
    duration_s: float = 4.0,
    start_s: float | None = None,
    distance_m: tuple[float, float] = (1.5, 5.0),
    lens: Lens = LENSES["rgb"],
    fps: float = 7.0,
) -> Scene:
    """As `operator`, whose actions it also takes. Which arm acts is drawn at random.

    So are `shape` and `sloppiness`, unless they are given. At a sloppiness of 0 every action is
    exact, 1 is ordinary care, and at 2 arms and hands stray twice as far as that.
    """
    if shape and shape not in SHAPES:
        raise SentinelError(f'The simulator has no "{shape}". Use one of: {", ".join(SHAPES)}.')
    is_own = action in (*ACTIONS, *NEAR_MISSES)
    seed = zlib.crc32(f"{action} {shape} {take}".encode())
    scene = operator(
        person,
        STANDING if is_own else action,
        condition,
        take=seed if is_own else take,
        duration_s=duration_s,
        start_s=start_s,
        distance_m=distance_m,
        lens=lens,
        fps=fps,
    )
    if not scene.actors:
        return scene
    [actor] = scene.actors
    look = actor.appearance
    gear = replace(look.gear, gloves=ORANGE)
    actor = replace(
        actor, appearance=replace(look, gear=gear) if look.gear.gloves else look.wearing(gear)
    )
    if is_own:
        rng = np.random.default_rng([person, 12, seed])
        sloppiness = rng.uniform(*_SLOPPINESS) if sloppiness is None else sloppiness
        pair = _pair(rng, action, shape or SHAPES[rng.integers(len(SHAPES))], sloppiness)
        ahead_s = _UNDER_WAY_S if start_s is None else 0.0
        arms = _repeated(rng, action, pair, ahead_s + duration_s).after(start_s or -ahead_s)
        actor = replace(actor, arms=arms)
        scene = scene if start_s is None else replace(scene, duration_s=arms.duration_s + 1)
    return replace(scene, actors=(actor,))


def _pair(rng: Generator, action: str, shape: str, sloppiness: float) -> Callable[[float], Pair]:
    right = rng.random() < 0.5
    path = _path(rng, _ORBITS.get(action) or _ORBITS[rng.choice(ACTIONS)], sloppiness)
    held = _turned(rng, shown(shape, rng), sloppiness)
    if action == BOTH_ARMS:
        return lambda at: (path(at), path(at))
    if action == SHAPE_ALONE:
        return lambda _: one_arm(REST, right=right, other=held)
    other = _busy_arm(rng) if action == ACTION_ALONE else held
    return lambda at: one_arm(path(at), right=right, other=other)


def _path(rng: Generator, orbit: _Orbit, sloppiness: float) -> _Path:
    """A sloppy arm is at another angle, moves too little or too much, and does not keep still."""
    angle, size, swing, pump, forward = rng.normal(0, sloppiness, 5)
    angle_deg = orbit.angle_deg + _ANGLE_DEG * angle
    swing_deg = orbit.swing_deg * math.exp(_SIZE * size) + _STRAY_DEG * swing
    pump_m = (orbit.pump_m * math.exp(_SIZE * size) + _STRAY_M * pump) * rng.choice([-1, 1])
    reach_m = min(orbit.reach_m, 0.54 - abs(pump_m))
    hand = str(rng.choice(["open", "flat", "relaxed", "point", "fist_thumb_over"]))
    return lambda at: swung(
        angle_deg + swing_deg * math.sin(math.tau * at),
        reach_m + pump_m * math.cos(math.tau * at),
        0.1 + 0.08 * abs(forward),
        hand,
    )


def _turned(rng: Generator, arm: Arm, sloppiness: float) -> Arm:
    def strayed(direction: tuple[float, float, float]) -> tuple[float, float, float]:
        out, up, forward = rng.normal(direction, _HAND_TURN * sloppiness).tolist()
        return out, up, forward

    return replace(arm, palm=strayed(arm.palm), fingers=strayed(arm.fingers))


def _busy_arm(rng: Generator) -> Arm:
    """It hangs, carries something, or has a radio at the mouth or the ear."""
    carrying = Arm(within(rng, (0.0, 1.0, 0.15), (0.3, 1.2, 0.3)), "cupped", IN)
    calling = Arm(
        within(rng, (0.02, 1.35, 0.08), (0.14, 1.5, 0.2)), "cupped", IN, elbow=(0.4, -1, 0.6)
    )
    return (REST, carrying, calling)[rng.integers(3)]


def _repeated(
    rng: Generator, kind: str, pair: Callable[[float], Pair], duration_s: float
) -> ArmMovement:
    script, period_s = ArmScript(rng), rng.uniform(*_PERIOD_S)
    script.move(rng.uniform(0.5, 0.8), *pair(0))
    script.trace(duration_s, lambda at: pair(at * duration_s / period_s))
    return script.finish_as_one_bout(kind)
