"""The cameras made in the page, and what is kept about any camera."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table


class StoredCamera(Table):
    __tablename__ = "cameras"

    id: Mapped[str] = mapped_column(primary_key=True)
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)
    """The keys of a camera in config.yaml, its password among them."""
    taken_over: Mapped[bool]
    """It began as a copy of config.yaml's camera of the same id."""
    added_at: Mapped[datetime]


class StoredPause(Table):
    """It has no foreign key, since its camera may be config.yaml's."""

    __tablename__ = "camera_pauses"

    camera_id: Mapped[str] = mapped_column(primary_key=True)
    paused_by: Mapped[str]
    until: Mapped[datetime]
    reason: Mapped[str]


class StoredReach(Table):
    __tablename__ = "camera_reach"

    camera_id: Mapped[str] = mapped_column(primary_key=True)
    width: Mapped[int]
    height: Mapped[int]
    cells: Mapped[list[list[int]]] = mapped_column(JSON)
