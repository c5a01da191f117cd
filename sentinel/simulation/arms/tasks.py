"""An operator in gloves who gives signs one after another, perhaps beside someone else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sentinel.simulation import staging
from sentinel.simulation.actor import Actor, Route
from sentinel.simulation.appearance import Appearance, Gear
from sentinel.simulation.arms.operators import GESTURES, Lens
from sentinel.simulation.arms.pilot import ORANGE
from sentinel.simulation.arms.script import (
    DOWN,
    FORWARD,
    UP,
    Arm,
    ArmMovement,
    ArmScript,
    Pair,
    one_arm,
    swung,
    within,
)
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import Colour, shaded
from sentinel.simulation.scene import Scene
from sentinel.simulation.sensor import Sensor

_LENS = Lens((1280, 720), 60)
_FINGERS = ("point", "two", "three", "four", "spread")
_SWINGS_DEG = {0: (170, 182), 45: (134, 148), 90: (84, 108), 135: (42, 52)}
_GESTURE_S, _HOLD_S, _REST_S, _END_S = 3.0, 2.0, 1.0, 3.0
_APART_M = 1.7


@dataclass(frozen=True, slots=True)
class Pointing:
    degrees: int
    """Clockwise from the way that the camera looks, in steps of 45."""


Sign = str | int | Pointing
"""A gesture of a ready vocabulary, a number of fingers, or a direction."""


def instructing(
    person: int,
    signs: Sequence[Sign],
    *,
    bystander: Sequence[Sign] | None = None,
    bystander_gloves: Colour | None = None,
    distance_m: tuple[float, float] = (3.5, 5.0),
    fps: float = 8.0,
) -> Scene:
    """Actor 0 wears orange gloves, and rests after each sign. `person` seeds everything."""
    rng = np.random.default_rng([person, 12])
    azimuth, away_m = rng.uniform(-0.2, 0.2), rng.uniform(*distance_m)
    setting, side = staging.any_setting(rng), rng.choice([-1, 1])
    sensor = Sensor(fps, exposure=rng.uniform(0.65, 1.05), noise=rng.uniform(1, 2.5))
    position = np.array([math.sin(azimuth) * away_m, rng.uniform(1.2, 2.2), away_m])
    camera = Camera.aimed(position, np.array([0, 1.2, 0]), _LENS.focal_px, _LENS.size, (0.5, 0.5))
    cast: list[tuple[Sequence[Sign], Colour | None, float]]
    cast = [(signs, shaded(ORANGE, rng.uniform(0.8, 1)), side * _APART_M / 2)]
    if bystander is not None:
        cast.append((bystander, bystander_gloves, -side * _APART_M / 2))
    actors = []
    for number, (given, gloves, x) in enumerate(cast):
        own = np.random.default_rng([person, 13, number])
        look = Appearance.random(own).wearing(Gear(gloves=gloves))
        facing = math.atan2(position[0] - x, away_m) + own.uniform(-0.15, 0.15)
        actors.append(Actor(look, Route(x, 0, facing), arms=_movement(own, given)))
    duration_s = max(actor.arms.duration_s for actor in actors if actor.arms) + _END_S
    return Scene(person, duration_s, camera, setting, tuple(actors), (), sensor)


def _movement(rng: Generator, signs: Sequence[Sign]) -> ArmMovement:
    script = ArmScript(rng)
    script.hold(_REST_S)
    for sign in signs:
        start_s = script.now_s
        if isinstance(sign, str):
            GESTURES[sign](script, _GESTURE_S)
        else:
            arms = _counting(rng, sign) if isinstance(sign, int) else _pointing(rng, sign.degrees)
            script.move(rng.uniform(0.5, 0.9), *arms)
            script.hold(_HOLD_S)
        peak_s = script.now_s
        script.rest()
        script.mark(start_s, peak_s)
        script.hold(_REST_S)
    return script.finish("task")


def _counting(rng: Generator, number: int) -> Pair:
    def hand(fingers: int) -> Arm:
        wrist = within(rng, (0.28, 1.32, 0.1), (0.44, 1.56, 0.22))
        return Arm(wrist, _FINGERS[fingers - 1], FORWARD, UP)

    if number <= 5:
        return one_arm(hand(number), right=rng.random() < 0.6)
    return one_arm(hand(5), other=hand(number - 5), right=rng.random() < 0.5)


def _pointing(rng: Generator, degrees: int) -> Pair:
    if degrees == 180:
        arm = Arm(within(rng, (0.1, 1.34, 0.51), (0.2, 1.46, 0.53)), "point", DOWN)
    else:
        swing_deg = rng.uniform(*_SWINGS_DEG[min(degrees, 360 - degrees)])
        arm = swung(swing_deg, rng.uniform(0.51, 0.54), rng.uniform(0, 0.3), "point")
        arm = replace(arm, palm=DOWN if degrees in (90, 270) else FORWARD)
    # Someone who faces the camera has their right arm on the picture's left.
    return one_arm(arm, right=degrees > 180 if degrees % 180 else rng.random() < 0.6)
