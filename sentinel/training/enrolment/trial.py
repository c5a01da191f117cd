"""Tries an enrolment on what it was not learnt from."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.training.enrolment.learning import Takes, learn

_OFTEN = 0.15
_TOO_SIMILAR = 0.35
"""Of one shape's mean to another shape."""


@dataclass(frozen=True, slots=True)
class Trial:
    answers: dict[str, Counter[str | None]]
    """For each shape, what its frames were taken for. None is a rejection."""
    halved: list[str]
    """The shapes with only one take, whose halves had to stand in for two."""

    @classmethod
    def of(cls, held: Takes, *, gloved: bool) -> Trial:
        """Leaves out each take in turn."""
        halved = [name for name, takes in held.items() if len(takes) == 1]
        parts = {**held, **{name: np.array_split(held[name][0], 2) for name in halved}}
        answers: dict[str, Counter[str | None]] = {name: Counter() for name in held}
        for name, takes in parts.items():
            for index, take in enumerate(takes):
                rest = learn({**held, name: [*takes[:index], *takes[index + 1 :]]}, gloved=gloved)
                answers[name].update(map(rest.match, rest.similarities(take)))
        return cls(answers, halved)

    def share(self, shown: str, answer: str | None) -> float:
        return self.answers[shown][answer] / self.answers[shown].total()

    def too_alike(self, enrolment: Enrolment) -> Iterator[tuple[str, str]]:
        """The pairs that were mistaken for each other, or that soon would be."""
        for pair in itertools.combinations(enrolment.names, 2):
            if any(
                self.share(one, other) > _OFTEN or enrolment.likeness(one, other) > _TOO_SIMILAR
                for one, other in (pair, pair[::-1])
            ):
                yield pair
