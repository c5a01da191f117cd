"""Alerts, and what belongs to each."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.events import Priority
from sentinel.store.tables.base import Table

AlertState = Literal["new", "acknowledged", "resolved"]


class StoredAlert(Table):
    """It keeps the camera's name and location as they were, whatever happens to the camera."""

    __tablename__ = "alerts"
    __table_args__ = (
        Index("ix_alerts_signaller", "run", "track"),
        Index("ix_alerts_state", "state", "raised_at"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    camera_id: Mapped[str]
    camera_name: Mapped[str]
    location: Mapped[str]
    run: Mapped[str]
    track: Mapped[int]
    gesture: Mapped[str]
    priority: Mapped[Priority] = mapped_column(Text)
    confidence: Mapped[float]
    test: Mapped[bool]
    state: Mapped[AlertState] = mapped_column(Text)
    sequence: Mapped[int]
    """How many messages have been made about it."""
    repeats: Mapped[int]
    """Further gestures since it was raised."""
    last_sighting_id: Mapped[str]
    started_at: Mapped[datetime]
    raised_at: Mapped[datetime]
    last_seen_at: Mapped[datetime]
    acknowledged_at: Mapped[datetime | None]
    acknowledged_by: Mapped[str | None]
    resolved_at: Mapped[datetime | None]
    resolved_by: Mapped[str | None]


class Snapshot(Table):
    """In the database and not in a file, so that it commits together with its alert."""

    __tablename__ = "snapshots"

    alert_id: Mapped[str] = mapped_column(
        ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True
    )
    jpeg: Mapped[bytes]
