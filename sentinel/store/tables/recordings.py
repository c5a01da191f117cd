"""Recorded footage and what was found in it. Nothing here is an alert of a live camera."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table

JobState = Literal["queued", "running", "done", "failed", "cancelled"]
Origin = Literal["upload", "folder", "command"]


class Recording(Table):
    __tablename__ = "recordings"
    __table_args__ = (Index("ix_recordings_added", "added_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    origin: Mapped[Origin] = mapped_column(Text)
    path: Mapped[str | None]
    """Percent-encoded, as a file's name need not be text. None for an upload."""
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    server: Mapped[str | None]
    """Which of the servers on a shared database has the upload."""
    added_by: Mapped[str | None]
    added_at: Mapped[datetime]
    typed_start: Mapped[datetime | None]
    state: Mapped[JobState] = mapped_column(Text)
    crashes: Mapped[int]
    """How often the server died while this was being analysed."""
    problem: Mapped[str | None]
    source: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    method: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    coverage: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class StoredMark(Table):
    """A finding or a gap, on a recording's timeline."""

    __tablename__ = "recording_marks"

    recording_id: Mapped[str] = mapped_column(
        ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    kind: Mapped[str]
    start_s: Mapped[float] = mapped_column(Double)
    end_s: Mapped[float] = mapped_column(Double)
    signal: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class StoredBookmark(Table):
    """A place from which a recording can be decoded."""

    __tablename__ = "recording_bookmarks"

    recording_id: Mapped[str] = mapped_column(
        ForeignKey("recordings.id", ondelete="CASCADE"), primary_key=True
    )
    time_s: Mapped[float] = mapped_column(Double, primary_key=True)
    stamp: Mapped[int | None] = mapped_column(BigInteger)
    byte: Mapped[int] = mapped_column(BigInteger)
