"""How far the machine has lately fallen short, for one camera or for all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sentinel.store.board import Board
from sentinel.store.records import CameraLoad, Counts


@dataclass(frozen=True, slots=True)
class Shortfall:
    """Over the last 10 seconds."""

    delay_s: float
    """The longest from a picture's arrival to its analysis."""
    skipped_share: float
    """Of the pictures that came, from 0 to 1."""
    declined: int
    """How often a search for people or a glance at a low hand was put off."""

    @classmethod
    def of(cls, loads: Sequence[CameraLoad]) -> Self:
        counts = Counts(*map(sum, zip(*(load.recent for load in loads), strict=True)))
        frames = counts.frames_analysed + counts.frames_skipped + counts.frames_unchanged
        return cls(
            round(max((load.delay_s for load in loads), default=0.0), 2),
            round(counts.frames_skipped / max(frames, 1), 3),
            counts.searches_declined + counts.glances_declined,
        )


def current_loads(board: Board) -> dict[str, CameraLoad]:
    """Without the last words of workers that have ended."""
    loads = board.loads
    return {
        camera.id: loads[camera.id]
        for camera, status in board.standing()
        if camera.id in loads and status.state not in ("offline", "paused")
    }
