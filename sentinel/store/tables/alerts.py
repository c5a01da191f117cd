"""Alerts, and what belongs to each."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Index, Text, false, true
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.events import Priority
from sentinel.store.tables.base import Table

AlertState = Literal["new", "acknowledged", "resolved"]
Outcome = Literal["real", "false", "drill"]
StepKind = Literal[
    "raised", "escalated", "acknowledged", "taken_over", "noted", "resolved", "corrected"
]


class StoredAlert(Table):
    """It keeps the camera's name and location as they were, whatever happens to the camera."""

    __tablename__ = "alerts"
    __table_args__ = (
        Index("ix_alerts_signaller", "run", "track"),
        Index("ix_alerts_state", "state", "raised_at"),
        Index("ix_alerts_queue", "state", "urgency", "raised_at"),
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
    outcome: Mapped[Outcome | None] = mapped_column(Text)
    """None while it is open, and if whoever resolved it did not say."""
    owner: Mapped[str | None]
    """Who is dealing with it."""
    escalated_at: Mapped[datetime | None]
    instructions: Mapped[str] = mapped_column(default="", server_default="")
    trial: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It is shown, but never sounds, escalates or reaches a subscriber."""
    hand_signal: Mapped[bool] = mapped_column(default=True, server_default=true())
    urgency: Mapped[int] = mapped_column(default=0, server_default="0")
    """Higher goes first in the queue. It is stored so that an index can do the sorting."""


class Step(Table):
    """One entry in an alert's timeline. Entries are never changed."""

    __tablename__ = "alert_steps"
    __table_args__ = (Index("ix_alert_steps_alert", "alert_id", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    alert_id: Mapped[str] = mapped_column(ForeignKey("alerts.id", ondelete="CASCADE"))
    at: Mapped[datetime]
    kind: Mapped[StepKind] = mapped_column(Text)
    actor: Mapped[str | None]
    """None for what Sentinel did by itself."""
    outcome: Mapped[Outcome | None] = mapped_column(Text)
    note: Mapped[str]


class Snapshot(Table):
    """In the database and not in a file, so that it commits together with its alert."""

    __tablename__ = "snapshots"

    alert_id: Mapped[str] = mapped_column(
        ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True
    )
    jpeg: Mapped[bytes]


class Pin(Table):
    """An operator's word on keeping an alert. Without one, an alert is pinned if it was real."""

    __tablename__ = "alert_pins"

    alert_id: Mapped[str] = mapped_column(
        ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True
    )
    pinned: Mapped[bool]
