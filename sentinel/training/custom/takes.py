"""A clip says which gesture was made, but not by which hand or when. Its movement tells both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sentinel.geometry import Floats
from sentinel.gestures.inputs import History
from sentinel.hands.pose import FINGERTIPS, hand_length, palm_centre
from sentinel.training.data.hands import ClipHand

_STEP_S, _LAG_STEPS = 1 / 15, 3
_LAG_S = _LAG_STEPS * _STEP_S
# In hand lengths over `_LAG_S`. Less is noise, and more would let one misreading outweigh the rest.
_STILL, _FASTEST = 0.12, 0.5
FRESH_S = 0.4
"""How long a finished gesture is reported. Then the answer is none, so that the next can count."""
_HELD_S = 0.6
_SHORTEST_SPAN_S, _LONGEST_SPAN_S = 1.2, 6.0


class Timing(NamedTuple):
    start_s: float
    halfway_s: float
    done_s: float
    """The hand has shown all that it will: what follows is a return or a repeat."""
    end_s: float


@dataclass(frozen=True, slots=True)
class Take:
    hands: tuple[ClipHand, ...]
    """Those that make the gesture."""
    timing: Timing
    is_still: bool
    """A pose that is held throughout, and so counts from when it appears."""

    @property
    def is_two_handed(self) -> bool:
        times = np.array([self.timing.halfway_s])
        return sum(bool(hand.own.nearest(times)[1][0]) for hand in self.hands) > 1


def find_take(hands: Sequence[ClipHand]) -> Take:
    first_s = min(float(hand.own.times_s[0]) for hand in hands)
    last_s = max(float(hand.own.times_s[-1]) for hand in hands)
    times = np.arange(first_s, last_s + _STEP_S, _STEP_S)
    movements, novelties = np.stack([_changes(hand.own, times) for hand in hands], axis=1)
    totals = movements.sum(axis=1)
    if totals.max() < _FASTEST:
        timing = Timing(first_s, first_s + _HELD_S / 4, first_s + _HELD_S, first_s + _HELD_S)
        return Take(tuple(hands), timing, is_still=True)
    active = np.flatnonzero(totals >= 0.3 * totals.max()).tolist()

    def reached(amounts: Floats, share: float) -> float:
        progress = amounts[active].sum(axis=0).cumsum()
        return float(times[np.searchsorted(progress, share * progress[-1])])

    done_s = reached(novelties, 0.8)
    timing = Timing(
        start_s=reached(movements, 0.03) - _LAG_S,
        halfway_s=reached(novelties, 0.5) - _LAG_S / 2,
        done_s=done_s,
        end_s=max(reached(movements, 0.92), done_s),
    )
    return Take(tuple(hands[index] for index in active), timing, is_still=False)


def span_s(timings: Sequence[Timing]) -> float:
    """How far back a network must see to hold nearly all of these gestures whole."""
    longest_s = np.quantile([timing.end_s - timing.start_s for timing in timings], 0.85)
    return float(np.clip(longest_s + 0.6, _SHORTEST_SPAN_S, _LONGEST_SPAN_S))


def _changes(hand: History, times_s: Floats) -> Floats:
    """For each time, how unlike the hand is to what it was just before, and to all it has been."""
    points, seen = hand.at(times_s)
    points = points / np.median(hand_length(hand.points))
    centres = palm_centre(points)
    tips = points[:, FINGERTIPS] - centres[:, None]
    changes = np.zeros((2, len(times_s)))
    for now in np.flatnonzero(seen):
        earlier = np.flatnonzero(seen[: max(now - _LAG_STEPS + 1, 0)])
        if earlier.size:
            fingers = np.linalg.norm(tips[earlier] - tips[now], axis=-1).max(axis=1)
            amounts = fingers + 0.5 * np.linalg.norm(centres[earlier] - centres[now], axis=-1)
            changes[:, now] = amounts[-1], amounts.min()
    return np.clip(changes - _STILL, 0, _FASTEST)
