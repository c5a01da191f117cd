"""The two-arm wave: both arms swept sideways to overhead and back, or crossed there."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE
from sentinel.geometry import Floats
from sentinel.simulation.arms.script import ArmMovement, ArmScript, Pair, swung

_LONGEST_PERIOD_S = 3.0
_HANGING_DEG = 8.0


@dataclass(frozen=True, slots=True)
class Style:
    """Ranges of the arms' angle from hanging, at the bottom and the top of a wave."""

    bottom_deg: tuple[float, float]
    top_deg: tuple[float, float]
    shortest_period_s: float


STYLES = {
    "full": Style((10, 40), (160, 185), 1.1),
    "full_crossed": Style((10, 50), (204, 214), 1.2),
    "half": Style((75, 105), (165, 205), 0.8),
    "crossed": Style((125, 150), (205, 215), 0.8),
}


def two_arm_wave(
    rng: Generator,
    *,
    waves: int = 3,
    style: str | None = None,
    period_s: float | None = None,
    start_s: float = 1.0,
) -> ArmMovement:
    """Each bout is one wave. The first rises from rest, and the last ends there."""
    style = style or list(STYLES)[rng.integers(len(STYLES))]
    if style not in STYLES:
        raise SentinelError(f'"{style}" is not a style of wave. Use one of: {", ".join(STYLES)}.')
    bounds = STYLES[style]
    if period_s is None:
        period_s = math.exp(rng.uniform(*np.log([bounds.shortest_period_s, _LONGEST_PERIOD_S])))
    bottoms = (
        rng.uniform(*bounds.bottom_deg) + rng.normal(0, 4, 2) + rng.normal(0, 3, (waves + 1, 2))
    )
    tops = rng.uniform(*bounds.top_deg) + rng.normal(0, 3, 2) + rng.normal(0, 2, (waves, 2))
    bottoms[[0, -1]] = _HANGING_DEG
    # One arm passes in front of the other.
    forward = rng.uniform(0.1, 0.35) + rng.permutation([0, 0.1])
    sweep = partial(_sweep, rng.uniform(0.45, 0.54) + rng.normal(0, 0.01, 2), forward)

    script = ArmScript(rng)
    script.hold(start_s)
    for index, top in enumerate(tops):
        began_s = script.now_s
        up_s, down_s = period_s / 2 * rng.uniform(0.92, 1.08, 2)
        script.trace(max(up_s, 0.6 * (index == 0)), partial(sweep, bottoms[index], top))
        peak_s = script.now_s
        script.trace(
            max(down_s, 0.7 * (index == waves - 1)), partial(sweep, top, bottoms[index + 1])
        )
        script.mark(began_s, peak_s)
    script.rest()
    return script.finish(TWO_ARM_WAVE)


def _sweep(reach_m: Floats, forward: Floats, start: Floats, end: Floats, progress: float) -> Pair:
    angles = start + (end - start) * (1 - math.cos(math.pi * progress)) / 2
    # Elbows bend as the arms rise, and straighten again to let the wrists cross above the head.
    bent = np.interp(angles, [10, 100, 170, 210], [0, 1, 1, 0.3])
    left, right = map(swung, angles, 0.535 + bent * (reach_m - 0.535), forward, strict=True)
    return left, right
