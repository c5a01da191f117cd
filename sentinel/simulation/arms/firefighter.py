"""The four gestures that firefighters chose for a drone, which go on until they are answered.

Each takes as long as it did in "Gesture Recognition in Harsh Environments", on average and in
spread.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from sentinel.simulation.arms.script import FORWARD, IN, UP, Arm, ArmScript, Pair, one_arm, within


def _period_s(rng: Generator, mean_s: float, deviation_s: float) -> float:
    return mean_s + deviation_s * float(np.clip(rng.normal(), -1.8, 1.8))


def _circle(script: ArmScript, duration_s: float, *, right: bool) -> None:
    """Two fingers up, and the hand goes round clockwise, level or tilted towards the viewer."""
    rng = script.rng
    period_s = _period_s(rng, 1.13, 0.27) if right else _period_s(rng, 1.04, 0.26)
    middle = Arm(within(rng, (0.24, 1.42, 0.12), (0.4, 1.76, 0.26)), "two", FORWARD, (0, 0.4, 0))
    radius_m, tilt = rng.uniform(0.06, 0.14), rng.uniform(0, 1.2)

    def path(progress: float) -> Pair:
        aside = radius_m * math.sin(math.tau * progress) * (1 if right else -1)
        along = radius_m * math.cos(math.tau * progress)
        return one_arm(
            middle.moved(aside, along * math.sin(tilt), along * math.cos(tilt)), right=right
        )

    script.move(rng.uniform(0.5, 0.8), *path(0))
    until_s = script.now_s + duration_s
    while script.now_s < until_s:
        script.trace(period_s * rng.uniform(0.92, 1.08), path)


def _cross(script: ArmScript, duration_s: float) -> None:
    """Both hands rise and cross before the face, then part or drop."""
    rng = script.rng
    period_s, hand = _period_s(rng, 2.26, 0.7), str(rng.choice(["flat", "open", "fist_thumb_over"]))
    crossed = Arm(
        within(rng, (-0.12, 1.48, 0.2), (-0.03, 1.66, 0.28)), hand, IN, elbow=(0.5, -1, 0.4)
    )
    apart = Arm(within(rng, (0.24, 1.0, 0.14), (0.42, 1.5, 0.28)), hand)
    script.move(rng.uniform(0.3, 0.6), apart)
    until_s = script.now_s + duration_s
    while script.now_s < until_s:
        for pair in ((crossed, crossed.moved(forward=0.06)), (apart, apart)):
            script.move(period_s * rng.uniform(0.34, 0.42), *pair)
            script.hold(period_s * rng.uniform(0.06, 0.18))


def _frame(script: ArmScript, duration_s: float) -> None:
    """From the middle of the top edge, both hands draw a rectangle: out, down and in."""
    rng = script.rng
    period_s = _period_s(rng, 3.05, 0.65)
    top = Arm(within(rng, (0.04, 1.42, 0.26), (0.09, 1.66, 0.38)), "two", FORWARD)
    top = replace(top, fingers=UP)
    width_m, height_m = rng.uniform(0.22, 0.42), rng.uniform(0.28, 0.5)
    corners = (top.moved(width_m), top.moved(width_m, -height_m), top.moved(0, -height_m), top)
    script.move(rng.uniform(0.5, 0.8), top)
    until_s = script.now_s + duration_s
    while script.now_s < until_s:
        for corner in corners:
            script.move(
                period_s / 4 * rng.uniform(0.85, 1.15), corner.moved(*rng.normal(0, 0.012, 3))
            )


FIREFIGHTER: dict[str, Callable[[ArmScript, float], None]] = {
    "detecting_fire": partial(_circle, right=False),
    "hazardous_materials": _cross,
    "finding_survivors": partial(_circle, right=True),
    "mapping": _frame,
}
