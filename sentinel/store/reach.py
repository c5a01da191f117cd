"""Where in a camera's picture hands are large enough to read, learnt from the people seen."""

import statistics
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from sentinel.events import AMPLE_HAND_PX, READABLE_HAND_PX

COLUMNS, ROWS = 16, 9
_KEPT_PER_CELL = 9

Grade = Literal["good", "marginal", "small"]


class HandSize(NamedTuple):
    x: float
    y: float
    """Where the person stands, as fractions of the picture."""
    hand_px: float


@dataclass(frozen=True, slots=True)
class HandSizes:
    """A worker's report of the people in one frame."""

    camera_id: str
    width: int
    height: int
    sizes: tuple[HandSize, ...]
    is_new_view: bool = False
    """The camera has been turned or zoomed since the last report."""


@dataclass(frozen=True, slots=True)
class Cell:
    column: int
    row: int
    hand_px: int
    grade: Grade


@dataclass(frozen=True, slots=True)
class Reach:
    width: int = 0
    height: int = 0
    """Of the frames that the lengths were measured in."""
    lengths_px: tuple[tuple[int, ...], ...] = ((),) * (COLUMNS * ROWS)
    """The latest few for each cell, row by row, so that the map follows a change of view."""

    def with_sizes(self, report: HandSizes) -> Self:
        is_same_stream = (report.width, report.height) == (self.width, self.height)
        lengths = list((self if is_same_stream and not report.is_new_view else Reach()).lengths_px)
        for x, y, hand_px in report.sizes:
            index = _slot(y, ROWS) * COLUMNS + _slot(x, COLUMNS)
            lengths[index] = (*lengths[index], round(hand_px))[-_KEPT_PER_CELL:]
        return type(self)(report.width, report.height, tuple(lengths))

    def cells(self) -> list[Cell]:
        """Those in which someone has been seen."""
        medians = {i: statistics.median_low(each) for i, each in enumerate(self.lengths_px) if each}
        return [Cell(i % COLUMNS, i // COLUMNS, px, grade(px)) for i, px in medians.items()]


def grade(hand_px: float) -> Grade:
    if hand_px >= AMPLE_HAND_PX:
        return "good"
    return "marginal" if hand_px >= READABLE_HAND_PX else "small"


def _slot(share: float, count: int) -> int:
    return min(max(int(share * count), 0), count - 1)
