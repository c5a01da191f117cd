"""System alerts. They are apart from `alerts`, so that no figure of the history counts them."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table


class StoredSystemAlert(Table):
    __tablename__ = "system_alerts"
    __table_args__ = (Index("ix_system_alerts_raised_at", "raised_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subjects: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    """Each a `Subject`."""
    raised_at: Mapped[datetime]
    sequence: Mapped[int]
    acknowledged_at: Mapped[datetime | None]
    acknowledged_by: Mapped[str | None]
    cleared_at: Mapped[datetime | None]
