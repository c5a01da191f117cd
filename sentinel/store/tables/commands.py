"""Gesture commands. Neither table has a foreign key, since their cameras are config.yaml's."""

from datetime import datetime
from typing import Literal

from sqlalchemy import BigInteger, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table

Hindrance = Literal["trial", "suspended", "disarmed", "camera_lost", "interrupted"]
"""Why a command goes to nobody. An `interrupted` one was begun before one of the others ended."""


class StoredCommand(Table):
    __tablename__ = "commands"
    __table_args__ = (Index("ix_commands_camera", "camera_id", "sequence"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    camera_id: Mapped[str]
    sequence: Mapped[int] = mapped_column(BigInteger)
    issued_at: Mapped[datetime]
    body: Mapped[str]
    """What subscribers are sent, or would have been."""
    withheld: Mapped[Hindrance | None] = mapped_column(Text)


class StoredSuspension(Table):
    __tablename__ = "command_suspensions"

    camera_id: Mapped[str] = mapped_column(primary_key=True)
    suspended_by: Mapped[str]
    suspended_at: Mapped[datetime]
