"""Chooses where to look for the arms of people who are too small for the search for people."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sentinel.detection.people import is_among
from sentinel.geometry import Box, Region

_LOOKS_PER_ROUND = 2
_LEAST_PX = 24
"""Arms that sweep less of the picture than this are too thin to read."""
_SAME_PLACE = 0.8
"""How much of the narrower's width two rounds' patches share. A walker's share about half."""
_LEAST_PROMISE = 0.2
_MEMORY_S = 2.0
"""A passer-by's movement may swallow a waver's for a round or two."""
_PAUSES_S = (0.0, 0.0, 1.0, 1.0, 2.0)
"""After so many looks in vain. Trees and flags never stop moving."""
_LONGEST_WAIT_S = 4.0


@dataclass(slots=True, eq=False)
class _Place:
    patch: Box
    moved_s: float
    promise: float = 0.0
    """From 0 to 1: how much its movement is like a wave's, in shape and in staying put."""
    looks: int = 0
    looked_s: float = -math.inf

    def note(self, patch: Box, time_s: float) -> None:
        steadiness = patch.iou(self.patch) ** 0.5
        self.promise = steadiness * min(patch.width / patch.height, 1) ** 2
        self.patch, self.moved_s = patch, time_s

    def urgency(self, time_s: float) -> float:
        waited_s = time_s - self.looked_s
        is_due = waited_s >= _PAUSES_S[min(self.looks, len(_PAUSES_S) - 1)]
        is_promising = self.promise >= _LEAST_PROMISE
        weight = min(waited_s, _LONGEST_WAIT_S) if self.looks else 2 * _LONGEST_WAIT_S
        return is_due * is_promising * self.promise**2 * weight

    @property
    def square(self) -> Region:
        """The patch may be both arms, one arm, or only the hands above the head."""
        side = max(1.7 * self.patch.width, 2.2 * self.patch.height)
        x, y = self.patch.centre
        return Region(x, y + 0.15 * side, side, side)


class ArmSearch:
    """Someone who waves stays where they are, so it looks where movement goes on in one place."""

    def __init__(self) -> None:
        self._places: list[_Place] = []

    def plan(
        self, time_s: float, motion: Sequence[Box], largest_px: float, known: Sequence[Box]
    ) -> list[Region]:
        """`known` are the people whose arms can be seen without its help."""
        self._note(
            time_s, [it for it in motion if _LEAST_PX <= max(it.width, it.height) <= largest_px]
        )
        due = [
            place
            for place in self._places
            if place.urgency(time_s)
            and any(map(place.patch.overlaps, motion))
            and not is_among(place.patch, known)
        ]
        squares: list[Region] = []
        for place in sorted(due, key=lambda place: place.urgency(time_s), reverse=True):
            is_covered = any(_holds(square, place) for square in squares)
            if is_covered or len(squares) < _LOOKS_PER_ROUND:
                place.looks, place.looked_s = place.looks + 1, time_s
                squares += [] if is_covered else [place.square]
        return squares

    def _note(self, time_s: float, patches: Sequence[Box]) -> None:
        earlier = [place for place in self._places if time_s - place.moved_s <= _MEMORY_S]
        self._places = list(earlier)
        for patch in patches:
            same = (place for place in earlier if _is_same_place(patch, place.patch))
            if place := max(same, key=lambda place: patch.iou(place.patch), default=None):
                earlier.remove(place)
                place.note(patch, time_s)
            else:
                self._places.append(_Place(patch, time_s))


def _is_same_place(patch: Box, other: Box) -> bool:
    shared = patch.intersection(other).width >= _SAME_PLACE * min(patch.width, other.width)
    return shared and patch.iou(other) > 0.15


def _holds(square: Region, place: _Place) -> bool:
    return square.bounds.contains(*place.patch.centre) and square.width < 1.5 * place.square.width
