"""Clips, and the possible signals that wait for review."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table

ClipState = Literal["pending", "ready", "failed"]
ReviewState = Literal["open", "dismissed", "raised", "dropped"]
"""A dropped signal made way for newer ones before anybody reviewed it. It has no pictures."""
EXPIRED = "Its video was deleted under the site's retention settings."
"""The problem of a clip that has no files any more."""


class StoredClip(Table):
    """It may belong to several alerts, and they have several."""

    __tablename__ = "clips"
    __table_args__ = (Index("ix_clips_signaller", "run", "track"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    camera_id: Mapped[str]
    run: Mapped[str]
    track: Mapped[int]
    gesture: Mapped[str]
    possible: Mapped[bool]
    first_seen_at: Mapped[datetime]
    last_seen_at: Mapped[datetime]
    state: Mapped[ClipState] = mapped_column(Text)
    begun_at: Mapped[datetime]
    problem: Mapped[str]
    """Why it failed, or what a ready clip lacks."""
    started_at: Mapped[datetime | None]
    duration_s: Mapped[float | None]
    folds: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    """Each a `Fold`, timed from the clip's first picture."""


class StoredFile(Table):
    """A clip's file in the evidence store. It outlasts its clip until the store has deleted it."""

    __tablename__ = "stored_files"

    clip_id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    has_arrived: Mapped[bool]
    """Until then it is in the data folder of the server that made it."""


class StoredPossible(Table):
    __tablename__ = "possible_signals"
    __table_args__ = (
        Index("ix_possible_signals_state", "state", "seen_at"),
        Index("ix_possible_signals_camera", "camera_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    """Also its clip's, and its alert's if it is raised."""
    camera_id: Mapped[str]
    camera_name: Mapped[str]
    location: Mapped[str]
    gesture: Mapped[str]
    folds: Mapped[int]
    confidence: Mapped[float]
    test: Mapped[bool]
    trial: Mapped[bool]
    seen_at: Mapped[datetime]
    listed_at: Mapped[datetime]
    state: Mapped[ReviewState] = mapped_column(Text)
    reviewed_at: Mapped[datetime | None]
    reviewed_by: Mapped[str | None]
    sighting: Mapped[bytes] = mapped_column(deferred=True)
    """The sighting to raise, with its snapshot, as JSON. Empty once it is dropped."""
