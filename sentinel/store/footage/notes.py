"""What the analysis of one recording reports as it goes. Times are seconds into the recording."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sentinel.config.recognition import Recognition, Rule
from sentinel.config.sensor import SensorName
from sentinel.video.places import Bookmark, GapKind

Edges = tuple[float, float, float, float]
"""x1, y1, x2 and y2, as fractions of the picture."""
MarkKind = Literal["alert", "possible"] | GapKind


@dataclass(frozen=True, slots=True)
class Source:
    sha256: str
    size_bytes: int
    modified_ns: int
    """Tells whether the file has changed since. It says nothing of when it was recorded."""
    duration_s: float | None
    stated_start: datetime | None


@dataclass(frozen=True, slots=True)
class ModelFile:
    name: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Method:
    """Everything besides the source that decides the findings."""

    version: str
    models: tuple[ModelFile, ...]
    recognition: Recognition
    rules: tuple[Rule, ...]
    possible_confidence: float
    notice: str | None
    sensor: SensorName = "rgb"


@dataclass(frozen=True, slots=True)
class Coverage:
    """How far "nothing found" can be trusted, so far."""

    reached_s: float = 0.0
    analysed_s: float = 0.0
    gaps: int = 0
    gaps_s: float = 0.0
    dark_s: float = 0.0
    """For how long the whole picture was dark, so that people may not have been seen at all."""
    people: int = 0
    too_small: int = 0
    too_dark: int = 0
    unreadable: int = 0
    """Too small, too dark, or both."""
    smeared_s: float = 0.0
    """For how long the decoder had to make up parts of damaged pictures, which can hide people."""


@dataclass(frozen=True, slots=True)
class Fold:
    time_s: float
    box: Edges
    hand_box: Edges | None


@dataclass(frozen=True, slots=True)
class Signal:
    gesture: str
    track: int
    confidence: float
    folds: tuple[Fold, ...]


@dataclass(frozen=True, slots=True)
class Mark:
    """A finding or a gap. One that grows is reported again under the same number."""

    number: int
    kind: MarkKind
    start_s: float
    end_s: float
    signal: Signal | None = None


@dataclass(frozen=True, slots=True)
class Ended:
    state: Literal["done", "failed", "cancelled"]
    """A file with gaps is `done` once all that is left of it has been analysed."""
    problem: str | None = None


Note = Source | Method | Coverage | Mark | Bookmark | Ended
