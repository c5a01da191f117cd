"""The unit of work on footage: a stretch of one recording, which any process can analyse alone.

A recording is one file, or several that follow each other. Times are on the recording's clock.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sentinel.config.recognition import Rule
from sentinel.events import SIGNAL_FOR_HELP
from sentinel.rules.possible import LATENESS_S
from sentinel.store.footage.notes import Source
from sentinel.video.places import Bookmark
from sentinel.video.recordings import Recording, open_recording
from sentinel.video.survey import leads_in

ENTRANCES_TRIED = 3
"""Where this many in a row do not open, the file is damaged there or cannot be sought."""
_WARM_UP_S = 3.0
"""How long a new pass takes to find the people and hands that an older one is following."""
_LONGEST_GESTURE_S = 4.0


@dataclass(frozen=True, slots=True)
class Video:
    path: Path
    name: str
    """What errors call it."""
    fps: float | None = None
    """For a folder of pictures that states no rate."""

    def open(self) -> Recording:
        return open_recording(self.path, fps=self.fps, name=self.name)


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
        path = reel.video.path
        return self.bookmark is None or path.is_dir() or leads_in(path, self.bookmark)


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
    looked_back_s = max((max(rule.window, _least_window_s(rule)) for rule in rules), default=0.0)
    return looked_back_s + LATENESS_S + _WARM_UP_S


def _least_window_s(rule: Rule) -> float:
    """A new pass must see the whole of a slow gesture that ends just before its seam."""
    return 0.0 if rule.gesture == SIGNAL_FOR_HELP else _LONGEST_GESTURE_S
