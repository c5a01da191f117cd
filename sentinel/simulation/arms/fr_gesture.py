"""FR-GESTURE's twelve commands for a ground robot, from the paper's descriptions of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from numpy.random import Generator

from sentinel.simulation.arms.script import (
    DOWN,
    FORWARD,
    IN,
    UP,
    Arm,
    ArmScript,
    Pair,
    one_arm,
    swung,
    within,
)

_FIST = "fist_thumb_over"


def _held(pose: Callable[[Generator], Arm | Pair], script: ArmScript, duration_s: float) -> None:
    arms = pose(script.rng)
    pair = arms if isinstance(arms, tuple) else (arms, arms)
    script.move(script.rng.uniform(0.5, 1.0), *pair)
    script.move(duration_s, *(arm.moved(*script.rng.normal(0, 0.008, 3)) for arm in pair))


def _repeated(
    ends: Callable[[Generator], tuple[Pair, Pair]], script: ArmScript, duration_s: float
) -> None:
    rng = script.rng
    step = 1 if rng.random() < 0.7 else -1
    ready, struck = (pair[::step] for pair in ends(rng))
    period_s = rng.uniform(1.0, 1.9)
    script.move(rng.uniform(0.5, 0.9), *ready)
    until_s = script.now_s + duration_s
    while script.now_s < until_s:
        script.move(period_s * rng.uniform(0.3, 0.45), *struck)
        script.move(period_s * rng.uniform(0.5, 0.7), *ready)


def _indicating_head(rng: Generator) -> Arm:
    wrist = within(rng, (0.17, 1.7, 0.0), (0.27, 1.82, 0.08))
    hand = str(rng.choice(["point", "flat"]))
    return Arm(wrist, hand, DOWN, (-1, rng.uniform(-0.8, -0.2), 0), (1, 0, 0.1))


def _raised(rng: Generator) -> Arm:
    return swung(rng.uniform(142, 172), rng.uniform(0.42, 0.54), rng.uniform(0.05, 0.35))


def _fist(rng: Generator) -> Pair:
    arm = Arm(within(rng, (0.26, 1.48, 0.08), (0.46, 1.68, 0.22)), _FIST, FORWARD, UP)
    return one_arm(arm, right=rng.random() < 0.5)


def _crossed(rng: Generator) -> Pair:
    wrist = within(rng, (-0.12, 1.34, 0.18), (-0.05, 1.62, 0.26))
    hand = str(rng.choice(["flat", _FIST]))
    arm = Arm(wrist, hand, IN, elbow=(0.4, -1, 0.4))
    return one_arm(arm.moved(forward=0.06), other=arm, right=rng.random() < 0.5)


def _spread(rng: Generator) -> Arm:
    return swung(rng.uniform(55, 98), rng.uniform(0.48, 0.54), rng.uniform(0.05, 0.45))


def _thumb_up(rng: Generator) -> Arm:
    wrist = within(rng, (0.24, 1.46, 0.14), (0.42, 1.62, 0.3))
    return Arm(wrist, "thumbs_up", (-0.7, 0, -0.7), (-0.7, 0.1, 0.7))


def _thumb_down(rng: Generator) -> Arm:
    arm = swung(rng.uniform(102, 124), rng.uniform(0.48, 0.54), rng.uniform(0.2, 0.9), "thumbs_up")
    return replace(arm, palm=(0.6, 0, -0.8), elbow=(0.5, 0, -1))


def _over_ear(rng: Generator) -> Arm:
    wrist = within(rng, (0.105, 1.49, 0.03), (0.13, 1.54, 0.07))
    return Arm(
        wrist, "flat", IN, (-0.1, 1, -0.35), (1, rng.uniform(-0.9, -0.3), rng.uniform(0, 0.6))
    )


def _palms_crossed(rng: Generator) -> Pair:
    wrist = within(rng, (-0.03, 1.8, 0.04), (0.05, 1.92, 0.12))
    arm = Arm(wrist, "flat", FORWARD, (-0.6, 0.8, 0), (1, 0, 0))
    return one_arm(arm.moved(forward=0.04), other=arm, right=rng.random() < 0.5)


def _filter(rng: Generator) -> Arm:
    wrist = within(rng, (0.07, 1.38, 0.15), (0.12, 1.45, 0.21))
    hand = str(rng.choice(["cupped", "claw"]))
    return Arm(wrist, hand, (-0.8, 0, -0.6), (-0.1, 1, 0), (rng.uniform(0.1, 0.6), -1, 0.3))


def _dig(rng: Generator) -> tuple[Pair, Pair]:
    """One hand is low on the shaft and the other on the handle, and both thrust downwards."""
    lean, thrust_m = rng.uniform(0.1, 0.45), rng.uniform(0.12, 0.22)
    low = Arm(within(rng, (0.05, 1.05, 0.28), (0.18, 1.15, 0.36)), _FIST, UP, lean=lean / 2)
    high = Arm(within(rng, (0.16, 1.14, 0.08), (0.28, 1.28, 0.16)), _FIST, DOWN, elbow=(1, 0, -0.7))
    thrust = replace(low.moved(thrust_m * 0.7, -thrust_m, 0.04), lean=lean)
    return (low, high), (thrust, high.moved(-thrust_m, -thrust_m, 0.1))


def _chop(rng: Generator) -> tuple[Pair, Pair]:
    """Both hands swing a shaft from above one shoulder to before the waist."""
    out, up, forward = within(rng, (0.08, 1.5, 0.14), (0.22, 1.72, 0.24))
    raised = (
        Arm((-out + 0.04, up - 0.08, forward + 0.04), _FIST, IN),
        Arm((out, up, forward), _FIST, IN),
    )
    out, up, forward = within(rng, (-0.12, 1.02, 0.32), (0.04, 1.2, 0.42))
    down = Arm((-out, up, forward - 0.08), _FIST, IN, lean=rng.uniform(0, 0.25))
    return raised, (down, Arm((out, up, forward), _FIST, IN))


FR_GESTURE: dict[str, Callable[[ArmScript, float], None]] = {
    "come_to_me": partial(_held, _indicating_head),
    "i_need_help": partial(_held, _raised),
    "freeze": partial(_held, _fist),
    "emergency": partial(_held, _crossed),
    "move_away": partial(_held, _spread),
    "ok_to_go": partial(_held, _thumb_up),
    "evacuate": partial(_held, _thumb_down),
    "lost_connection": partial(_held, _over_ear),
    "operation_finished": partial(_held, _palms_crossed),
    "fetch_shovel": partial(_repeated, _dig),
    "fetch_ax": partial(_repeated, _chop),
    "fetch_gas_mask": partial(_held, _filter),
}
