"""Cuts, holds, moves and joins hands' histories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.gestures.inputs import History

_RESTING_STEP_S = 0.13


def rows(hand: History, index: NDArray[np.intp], times_s: Floats | None = None) -> History:
    return History(
        hand.times_s[index] if times_s is None else times_s,
        hand.points[index],
        None if hand.crops is None else hand.crops[index],
    )


def between(hand: History, start_s: float, end_s: float) -> History:
    """From `start_s` to `end_s`. Where it has no readings yet, or no more, the hand rests."""
    times = hand.times_s
    before = np.arange(start_s, min(times[0], end_s) - 0.01, _RESTING_STEP_S)
    after = np.arange(end_s, max(times[-1], start_s) + 0.01, -_RESTING_STEP_S)[::-1]
    inside = times[(times >= start_s) & (times <= end_s)]
    wanted = np.unique(np.concatenate([before, inside, after]))
    if not wanted.size:
        wanted = np.array([start_s])
    return rows(hand, hand.nearest(wanted)[0], wanted)


def moved(hand: History, delay_s: float, scale: float, shift: Floats) -> History:
    return replace(hand, times_s=hand.times_s + delay_s, points=hand.points * scale + shift)


def joined(parts: Sequence[History]) -> History:
    crops = [part.crops for part in parts if part.crops is not None]
    return History(
        np.concatenate([part.times_s for part in parts]),
        np.concatenate([part.points for part in parts]),
        np.concatenate(crops) if crops else None,
    )
