"""Chooses where to look for the arms of people who are too small for the search for people."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sentinel.detection.people import is_among
from sentinel.geometry import Box, Region

_LOOKS_PER_ROUND = 2
_LEAST_PX = 24
"""Arms that sweep less of the picture than this are too thin to read."""
_SAME_PLACE = 0.8
"""How much of the narrower's width two rounds' patches share. A walker's share about half."""
_PAUSES_S = (0.0, 0.0, 1.0, 1.0, 2.0)
"""After so many looks in vain. Trees and flags never stop moving."""
_SIDE, _DROP = 2.2, 0.18


@dataclass(frozen=True, slots=True)
class _Place:
    patch: Box
    looks: int = 0
    looked_s: float = -math.inf

    def is_due(self, time_s: float) -> bool:
        return time_s - self.looked_s >= _PAUSES_S[min(self.looks, len(_PAUSES_S) - 1)]


class ArmSearch:
    """Someone who waves stays where they are, so it looks where movement goes on in one place."""

    def __init__(self) -> None:
        self._places: list[_Place] = []

    def plan(
        self, time_s: float, motion: Sequence[Box], largest_px: float, known: Sequence[Box]
    ) -> list[Region]:
        """`known` are the people whose arms can be seen without its help."""
        patches = [
            patch
            for patch in motion
            if _LEAST_PX <= max(patch.width, patch.height) <= largest_px
            and not is_among(patch, known)
        ]
        earlier = [self._earlier(patch) for patch in patches]
        self._places = [
            replace(place, patch=patch) if place else _Place(patch)
            for patch, place in zip(patches, earlier, strict=True)
        ]
        due = [n for n, place in enumerate(earlier) if place and place.is_due(time_s)]
        squares: list[Region] = []
        for n in sorted(due, key=lambda n: self._places[n].looked_s):
            place = self._places[n]
            is_covered = any(_holds(square, place.patch) for square in squares)
            if is_covered or len(squares) < _LOOKS_PER_ROUND:
                self._places[n] = _Place(place.patch, place.looks + 1, time_s)
                squares += [] if is_covered else [_square_about(place.patch)]
        return squares

    def _earlier(self, patch: Box) -> _Place | None:
        same = (it for it in self._places if _is_same_place(patch, it.patch))
        return max(same, key=lambda place: patch.iou(place.patch), default=None)


def _is_same_place(patch: Box, other: Box) -> bool:
    shared = patch.intersection(other)
    return shared.area > 0 and shared.width >= _SAME_PLACE * min(patch.width, other.width)


def _square_about(patch: Box) -> Region:
    """The patch may be both arms, one arm, or only the hands above the head."""
    side = _SIDE * max(patch.width, patch.height)
    x, y = patch.centre
    return Region(x, y + _DROP * side, side, side)


def _holds(square: Region, patch: Box) -> bool:
    return square.bounds.contains(*patch.centre) and square.width < 2 * _square_about(patch).width
