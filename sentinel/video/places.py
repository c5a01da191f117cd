"""Places in a recording, in seconds of its media time."""

from dataclasses import dataclass
from typing import Literal

GapKind = Literal["damaged", "missing", "truncated"]


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch with no picture. A truncation of unknown length starts where it ends."""

    kind: GapKind
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A key frame, and how to find it again. Many recorders' files have no index of their own."""

    time_s: float
    stamp: int | None
    byte: int
