"""Joins clips into what a camera would see: rest, other movement, and one gesture after another."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.gestures.inputs import History
from sentinel.hands.pose import hand_length, palm_centre
from sentinel.simulation.space import rotation
from sentinel.training.custom import splicing
from sentinel.training.custom.takes import FRESH_S, Timing
from sentinel.training.data.hands import ClipHand
from sentinel.training.signal.noise import hand_size_px, misread

NOTHING, UNCLEAR = 0, -1
_FADING_S = 0.25


@dataclass
class Stream:
    """Points are in hand lengths, and each part starts where the last one left the palm."""

    own: list[History] = field(default_factory=list)
    other: list[History] = field(default_factory=list)
    gestures: list[tuple[int, Timing]] = field(default_factory=list)
    end_s: float = 0.0

    def add(self, hand: ClipHand, start_s: float, end_s: float, gap_s: float) -> float:
        """Appends that period of `hand`, and returns what was added to its times."""
        own = splicing.between(hand.own, start_s, end_s)
        scale = 1 / float(hand_length(hand.own.points[::3]).mean())
        place = palm_centre(self.own[-1].points[-1]) if self.own else np.zeros(2)
        delay_s = self.end_s + gap_s - start_s
        shift = place - scale * palm_centre(own.points[0])
        self.own.append(splicing.moved(own, delay_s, scale, shift))
        if hand.other:
            other = splicing.between(hand.other, start_s, end_s)
            self.other.append(splicing.moved(other, delay_s, scale, shift))
        self.end_s = end_s + delay_s
        return delay_s

    def labels(self, times_s: Floats) -> NDArray[np.int64]:
        """For each time, the gesture in view if any, and whether it has just ended (1) or not."""
        labels = np.full((len(times_s), 2), NOTHING)
        for label, (_, halfway_s, done_s, end_s) in self.gestures:
            labels[times_s > halfway_s] = NOTHING, NOTHING
            labels[(times_s >= done_s) & (times_s <= end_s + FRESH_S + _FADING_S), 0] = label
            labels[(times_s > halfway_s) & (times_s < done_s + FRESH_S + _FADING_S), 1] = UNCLEAR
            labels[(times_s >= done_s) & (times_s <= done_s + FRESH_S), 1] = 1
        return labels


def refilmed(hands: list[History], rng: Generator) -> list[History]:
    """Turned, foreshortened and read less well. Never mirrored: that would swap left and right."""
    turn = rotation(roll=rng.normal(0, 0.2))[:2, :2]
    warp = turn @ (np.eye(2) + rng.normal(0, 0.09, (2, 2)))
    length_px = 1.5 * hand_size_px(rng)
    filmed = []
    for hand in hands:
        kept = rng.random(len(hand.times_s)) > rng.choice([0, 0, 0.15, 0.3])
        if rng.random() < 0.2:
            kept &= np.abs(hand.times_s - rng.choice(hand.times_s)) > rng.uniform(0.1, 0.4)
        kept[-1] = True
        read = splicing.rows(hand, np.flatnonzero(kept))
        filmed.append(replace(read, points=misread(read.points @ warp.T, length_px, rng)))
    return filmed
