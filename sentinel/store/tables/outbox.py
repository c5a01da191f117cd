"""The messages for subscribers."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table

MessageState = Literal["pending", "delivered", "abandoned", "expired", "withdrawn"]
"""Only a command's message expires, or is withdrawn for a newer one."""


class Message(Table):
    """One event for one subscriber."""

    __tablename__ = "outbox"
    __table_args__ = (
        Index("ix_outbox_waiting", "subscriber", "state", "due_at"),
        Index("ix_outbox_log", "created_at", "id"),
        Index("ix_outbox_command", "command_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    subscriber: Mapped[str]
    type: Mapped[str]
    body: Mapped[str]
    state: Mapped[MessageState] = mapped_column(Text)
    attempts: Mapped[int]
    created_at: Mapped[datetime]
    due_at: Mapped[datetime]
    last_attempt_at: Mapped[datetime | None]
    last_failure: Mapped[str | None]
    command_id: Mapped[str | None]


class DisabledSubscriber(Table):
    """One that answered 410 Gone. It is sent nothing until an admin enables it."""

    __tablename__ = "disabled_subscribers"

    subscriber: Mapped[str] = mapped_column(primary_key=True)
    disabled_at: Mapped[datetime]
