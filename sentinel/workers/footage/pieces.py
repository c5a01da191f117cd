"""The unit of work on footage: a stretch of one recording, which any process can analyse alone.

A recording is one file, or several that follow each other. Times are on the recording's clock.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sentinel.config.recognition import Rule
from sentinel.rules.possible import LATENESS_S
from sentinel.store.footage.notes import Source
from sentinel.video.places import Bookmark
from sentinel.video.survey import leads_in

ENTRANCES_TRIED = 3
"""Where this many in a row do not open, the file is damaged there or cannot be sought."""
_WARM_UP_S = 3.0
"""How long a new pass takes to find the people and hands that an older one is following."""


@dataclass(frozen=True, slots=True)
class Video:
    path: Path
    name: str
    """What errors call it."""


@dataclass(frozen=True, slots=True)
class Reel:
    """A file, and its place in its recording."""

    video: Video
    source: Source
    frame_period_s: float
    length_s: float
    number: int = 0
    start_s: float = 0.0
    is_last: bool = True

    @property
    def end_s(self) -> float:
        return self.start_s + self.length_s


@dataclass(frozen=True, slots=True)
class Entrance:
    """A place where decoding can begin: a key frame of a reel, or else its start."""

    time_s: float = 0.0
    reel: int = 0
    bookmark: Bookmark | None = None

    def opens(self, reel: Reel) -> bool:
        return self.bookmark is None or leads_in(reel.video.path, self.bookmark)


@dataclass(frozen=True, slots=True)
class Piece:
    """It is read from its `entrance`, but answers only for the frames in its own whole seconds."""

    reels: tuple[Reel, ...]
    entrance: Entrance = Entrance()
    from_s: int = 0
    until_s: int | None = None

    @property
    def length_s(self) -> float:
        return (self.until_s or self.reels[-1].end_s) - self.from_s


def lead_in_s(rules: Sequence[Rule]) -> float:
    """Pieces overlap by this much, so both see every gesture that can count across the seam."""
    return max((rule.window for rule in rules), default=0.0) + LATENESS_S + _WARM_UP_S
