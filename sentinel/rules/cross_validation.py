"""Joint cross-validation: a hand shape and an action check each other.

Each is one of six on a ring, beside those that it looks like. Only every other pair is a code,
as on a chessboard, so mistaking either for its neighbour gives a pair that is no code.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sentinel.config.joint import RING
from sentinel.geometry import Floats

_SURE = 0.7
"""The share of all codes' probability that one must have."""
_PLAUSIBLE = 0.01
"""A less likely code is no misreading of the pair that was seen: that pair was really made."""


class Pair(NamedTuple):
    """Places on the two rings, from 0."""

    shape: int
    action: int

    def __str__(self) -> str:
        return f"g{self.shape + 1}a{self.action + 1}"

    @property
    def is_code(self) -> bool:
        return (self.shape + self.action) % 2 == 0

    @property
    def neighbours(self) -> list[Pair]:
        steps = (-1, 0), (1, 0), (0, -1), (0, 1)
        return [Pair((self.shape + g) % RING, (self.action + a) % RING) for g, a in steps]


PAIRS = tuple(itertools.starmap(Pair, itertools.product(range(RING), repeat=2)))
CODES = tuple(pair for pair in PAIRS if pair.is_code)


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """The probabilities around each ring."""

    shapes: Floats
    actions: Floats

    @property
    def plain(self) -> Pair:
        """The likeliest of each, unchecked."""
        return Pair(int(np.argmax(self.shapes)), int(np.argmax(self.actions)))

    def probability(self, pair: Pair) -> float:
        return float(self.shapes[pair.shape] * self.actions[pair.action])


@dataclass(frozen=True, slots=True)
class Ruling:
    code: Pair
    confidence: float
    is_sure: bool


def cross_validate(evidence: Evidence) -> Ruling:
    """The pair that was seen if it is a code, or else the likeliest of its four neighbours."""
    seen = evidence.plain
    code = seen if seen.is_code else max(seen.neighbours, key=evidence.probability)
    probability = evidence.probability(code)
    confidence = probability / (sum(map(evidence.probability, CODES)) or 1)
    return Ruling(code, confidence, confidence >= _SURE and probability >= _PLAUSIBLE)
