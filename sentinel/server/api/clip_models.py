"""A clip as the API and the incident export describe it."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from sentinel.server.api.base import Output
from sentinel.store.tables.review import ClipState


class FoldOut(Output):
    time_s: float
    """Into the clip."""
    hand: Annotated[list[float], Field(min_length=4, max_length=4)]
    """Left, top, right and bottom, as fractions of the picture."""
    confidence: float
    is_body: bool
    """The gesture was made with the arms, and `hand` holds the whole person."""


class ClipOut(Output):
    state: ClipState
    problem: str
    """Why it failed, or what a ready clip lacks."""
    has_hands: bool
    """Whether the strip of close-ups is there, as it may be before the video."""
    started_at: datetime | None
    duration_s: float | None
    folds: list[FoldOut]
