"""What people do with their arms all day. None of it is a two-arm wave."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from numpy.random import Generator

from sentinel.errors import SentinelError
from sentinel.simulation.arms.script import (
    BACK,
    DOWN,
    FORWARD,
    IN,
    OUT,
    REST,
    UP,
    Arm,
    ArmMovement,
    ArmScript,
    one_arm,
    swung,
    within,
)

Act = Callable[[ArmScript, Generator], None]


def everyday(
    rng: Generator, duration_s: float, kinds: Sequence[str] = (), start_s: float = 0.5
) -> ArmMovement:
    """One bout after another from `EVERYDAY`, or from those `kinds`, with rests between."""
    for kind in kinds:
        if kind not in EVERYDAY:
            raise SentinelError(f'"{kind}" is not a look-alike. Use one of: {", ".join(EVERYDAY)}.')
    script = ArmScript(rng)
    script.hold(start_s)
    while script.now_s < duration_s:
        began_s = script.now_s
        EVERYDAY[rng.choice(kinds or list(EVERYDAY))](script, rng)
        peak_s = (began_s + script.now_s) / 2
        script.rest()
        script.mark(began_s, peak_s)
        script.hold(rng.uniform(0.2, 1.5))
    return script.finish(kinds[0] if len(kinds) == 1 else "everyday")


def _pose(script: ArmScript, left: Arm, right: Arm | None = None, longest_s: float = 4.0) -> None:
    script.move(script.rng.uniform(0.5, 1.0), left, right)
    script.hold(script.rng.uniform(0.25, 1) * longest_s)


def _idle_arm(rng: Generator) -> Arm:
    """The arm that is not in use: it hangs, rests on a hip or holds something."""
    held = Arm(within(rng, (0.0, 1.0, 0.15), (0.25, 1.2, 0.3)), "cupped", IN)
    return (REST, REST, REST, _ON_HIP, held)[rng.integers(5)]


def _one_arm_wave(script: ArmScript, rng: Generator) -> None:
    right, swing_s, other = rng.random() < 0.6, rng.uniform(0.2, 0.5), _idle_arm(rng)
    if rng.random() < 0.5:
        ends = swung(rng.uniform(110, 150)), swung(rng.uniform(170, 195))
    else:
        middle = Arm(within(rng, (0.3, 1.4, 0.1), (0.45, 1.65, 0.25)), "open", FORWARD)
        ends = middle.moved(rng.uniform(0.04, 0.14), -0.03), middle.moved(-rng.uniform(0.04, 0.14))
    script.move(0.7, *one_arm(ends[0], right=right, other=other))
    for arm in ends[::-1] * rng.integers(2, 7):
        script.move(swing_s, *one_arm(arm, right=right, other=other))


def _clap(script: ArmScript, rng: Generator) -> None:
    together = Arm(within(rng, (0.03, 1.1, 0.25), (0.04, 1.42, 0.38)), "flat", IN)
    apart, beat_s = together.moved(rng.uniform(0.07, 0.25)), rng.uniform(0.14, 0.35)
    script.move(0.6, apart)
    for arm in (together, apart) * rng.integers(4, 10):
        script.move(beat_s, arm)


def _stretch(script: ArmScript, rng: Generator) -> None:
    hand = str(rng.choice(["fist_thumb_over", "open"]))
    script.move(rng.uniform(0.7, 1.2), Arm((0.24, 1.5, 0.14), hand, elbow=(1, -0.6, 0)))
    script.move(
        rng.uniform(0.8, 1.5), replace(swung(rng.uniform(150, 185), 0.54, 0, hand), lean=-0.1)
    )
    script.hold(rng.uniform(1.5, 3.5))
    script.move(rng.uniform(0.8, 1.3), Arm((0.3, 1.4, 0.2)))


def _hands_up(script: ArmScript, rng: Generator) -> None:
    arm = swung(rng.uniform(130, 170), rng.uniform(0.38, 0.53))
    script.move(rng.uniform(0.5, 1), arm)
    script.hold(rng.uniform(3, 6))


def _hands_on_head(script: ArmScript, rng: Generator) -> None:
    script.move(rng.uniform(0.7, 1.1), Arm((0.13, 1.73, 0.0), "cupped", DOWN, IN, (1, 0, 0.2)))
    script.hold(rng.uniform(3, 6))


def _point(script: ArmScript, rng: Generator) -> None:
    right, other = rng.random() < 0.6, _idle_arm(rng)
    for _ in range(rng.integers(1, 3)):
        arm = swung(rng.uniform(50, 140), rng.uniform(0.45, 0.54), rng.uniform(0, 1.3), "point")
        _pose(script, *one_arm(replace(arm, palm=DOWN), right=right, other=other), longest_s=2.5)


def _carry(script: ArmScript, rng: Generator) -> None:
    _pose(script, Arm(within(rng, (0.12, 0.95, 0.2), (0.28, 1.2, 0.36)), "cupped", IN), None, 6)


def _talk(script: ArmScript, rng: Generator) -> None:
    both, right = rng.random() < 0.6, rng.random() < 0.5
    for _ in range(rng.integers(4, 10)):
        first, second = (
            Arm(
                within(rng, (0.05, 0.98, 0.18), (0.42, 1.35, 0.38)),
                str(rng.choice(["open", "relaxed", "cupped", "flat", "point"])),
                within(rng, (-1, -0.4, -0.3), (-0.2, 1, 0.6)),
            )
            for _ in range(2)
        )
        other = (first if rng.random() < 0.5 else second) if both else REST
        script.move(rng.uniform(0.3, 0.8), *one_arm(first, right=right, other=other))
        script.hold(rng.uniform(0, 0.4))


def _phone_call(script: ArmScript, rng: Generator) -> None:
    arm = Arm((0.11, 1.47, 0.09), "cupped", IN, (0, 1, -0.4), (rng.uniform(0.1, 0.8), -1, 0.6))
    _pose(script, *one_arm(arm, right=rng.random() < 0.6, other=_idle_arm(rng)), longest_s=7)


def _text(script: ArmScript, rng: Generator) -> None:
    wrist = within(rng, (0.05, 1.05, 0.2), (0.1, 1.27, 0.3))
    arm = Arm(wrist, "cupped", (-0.6, 0.6, -0.4), lean=rng.uniform(0, 0.1))
    other = arm if rng.random() < 0.6 else _idle_arm(rng)
    _pose(script, *one_arm(arm, right=rng.random() < 0.6, other=other), longest_s=7)


def _touch_head(script: ArmScript, rng: Generator) -> None:
    """Scratches it, drinks, or sees to hair or glasses."""
    wrist = within(rng, (0.02, 1.4, 0.05), (0.17, 1.7, 0.2))
    arm = Arm(wrist, str(rng.choice(["claw", "cupped", "relaxed"])), (-0.7, -0.2, -0.7))
    right, other = rng.random() < 0.6, _idle_arm(rng)
    script.move(rng.uniform(0.5, 0.9), *one_arm(arm, right=right, other=other))
    for _ in range(rng.integers(2, 8)):
        nudged = arm.moved(*rng.normal(0, 0.012, 3))
        script.move(rng.uniform(0.15, 0.5), *one_arm(nudged, right=right, other=other))


def _fold_arms(script: ArmScript, rng: Generator) -> None:
    arm = Arm((-0.07, rng.uniform(1.1, 1.2), 0.16), palm=BACK, elbow=(0.5, -1, 0.3))
    _pose(script, arm, arm.moved(0, 0.03, 0.04), 7)


def _hands_on_hips(script: ArmScript, rng: Generator) -> None:
    _pose(script, _ON_HIP.moved(0, rng.uniform(-0.04, 0.04)), None, 6)


def _clasp(script: ArmScript, rng: Generator) -> None:
    """In front, or in pockets."""
    _pose(script, Arm(within(rng, (0.03, 0.9, 0.12), (0.16, 1.03, 0.17)), "cupped", BACK), None, 6)


def _reach(script: ArmScript, rng: Generator) -> None:
    right, other = rng.random() < 0.6, _idle_arm(rng)
    arm = Arm(within(rng, (0.0, 1.0, 0.35), (0.45, 1.85, 0.55)), "open", (-0.6, -0.8, 0.2))
    _pose(script, *one_arm(arm, right=right, other=other), longest_s=1.2)
    _pose(
        script, *one_arm(Arm((0.12, 1.15, 0.28), "claw"), right=right, other=other), longest_s=1.5
    )


def _pick_up(script: ArmScript, rng: Generator) -> None:
    arm = Arm((0.18, 1.0, 0.4), "claw", IN, lean=rng.uniform(0.4, 0.9))
    _pose(
        script, *one_arm(arm, right=True, other=arm if rng.random() < 0.5 else REST), longest_s=1.5
    )


def _shrug(script: ArmScript, rng: Generator) -> None:
    arm = Arm(within(rng, (0.32, 1.08, 0.15), (0.45, 1.25, 0.25)), "open", UP, OUT, (0, -1, 0))
    _pose(script, arm, None, 1)


def _jog(script: ArmScript, rng: Generator) -> None:
    ahead, behind = Arm((0.1, 1.25, 0.28), "cupped", IN), Arm((0.23, 1.03, 0.08), "cupped", IN)
    stride_s = rng.uniform(0.3, 0.45)
    for index in range(math.ceil(4 / stride_s)):
        script.move(stride_s, *one_arm(ahead, right=index % 2 == 0, other=behind))


def _raise_hand(script: ArmScript, rng: Generator) -> None:
    arm = Arm(within(rng, (0.22, 1.3, 0.08), (0.45, 1.88, 0.28)), "open", FORWARD, UP)
    _pose(script, *one_arm(arm, right=rng.random() < 0.6, other=_idle_arm(rng)))


def _spar(script: ArmScript, rng: Generator) -> None:
    guard = Arm(within(rng, (0.08, 1.2, 0.18), (0.2, 1.45, 0.28)), "fist_thumb_over", IN)
    script.move(0.5, guard)
    for _ in range(rng.integers(4, 10)):
        punch = replace(guard, wrist=within(rng, (0, 1.25, 0.5), (0.2, 1.5, 0.55)), palm=DOWN)
        script.move(rng.uniform(0.15, 0.35), *one_arm(punch, right=rng.random() < 0.5, other=guard))
        script.move(rng.uniform(0.2, 0.4), guard)


def _dance(script: ArmScript, rng: Generator) -> None:
    """Each hand goes its own way, and only one of them above the shoulder."""
    right = rng.random() < 0.5
    for _ in range(rng.integers(5, 12)):
        high, low = (Arm(within(rng, (-0.05, 0.9, 0.15), (0.6, top, 0.4))) for top in (1.8, 1.35))
        script.move(rng.uniform(0.35, 0.9), *one_arm(high, right=right, other=low))


_ON_HIP = Arm((0.21, 1.02, 0.02), palm=IN, fingers=(-0.5, -0.6, 0.6), elbow=(1, 0, -0.4))

EVERYDAY: dict[str, Act] = {
    "one_arm_wave": _one_arm_wave,
    "clap": _clap,
    "stretch": _stretch,
    "hands_up": _hands_up,
    "hands_on_head": _hands_on_head,
    "point": _point,
    "carry": _carry,
    "talk": _talk,
    "phone_call": _phone_call,
    "text": _text,
    "touch_head": _touch_head,
    "fold_arms": _fold_arms,
    "hands_on_hips": _hands_on_hips,
    "clasp": _clasp,
    "reach": _reach,
    "pick_up": _pick_up,
    "shrug": _shrug,
    "jog": _jog,
    "raise_hand": _raise_hand,
    "spar": _spar,
    "dance": _dance,
}
