"""What the analysis of a piece reports. Track numbers are its own, and it raises no alerts.

Gaps and progress are on the clock of the file being read, and the rest on the recording's.
"""

import math
from dataclasses import dataclass

from sentinel.events import Gesture, TrackId
from sentinel.geometry import Box
from sentinel.video.places import Gap
from sentinel.workers.footage.pieces import Entrance

_ROUNDING_S = 1e-4


@dataclass(frozen=True, slots=True)
class Seen:
    track: TrackId
    box: Box
    is_person: bool
    is_small: bool = False
    is_dark: bool = False
    shows_hands: bool = True


@dataclass(frozen=True, slots=True)
class Look:
    """At the first frame of each second. Everything before that frame has been reported."""

    time_s: float
    size: tuple[int, int]
    is_dark: bool
    seen: tuple[Seen, ...]


@dataclass(frozen=True, slots=True)
class Seam:
    """A new pass takes over here. This is what it made of the footage that both have read."""

    time_s: float
    seen: tuple[Seen, ...]
    gestures: tuple[Gesture, ...]


@dataclass(frozen=True, slots=True)
class Progress:
    """The damage is that since the last report."""

    time_s: float
    smeared_s: float
    lost_s: float


@dataclass(frozen=True, slots=True)
class ReelEnd:
    cut_short_s: float | None = None
    failure: str | None = None
    """Why the file had nothing to analyse."""


@dataclass(frozen=True, slots=True)
class PieceEnd:
    pass


Observation = Gesture | Gap | Entrance | Look | Seam | Progress | ReelEnd | PieceEnd


def second_of(time_s: float) -> int:
    """The same in every pass, though each adds up its times in another order."""
    return math.floor(time_s + _ROUNDING_S)
