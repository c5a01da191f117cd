"""The database's tables. A change here needs a migration in migrations/versions."""

from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import DateTime, Dialect, ForeignKey, Index, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, registry

from sentinel.events import Priority

AlertState = Literal["new", "acknowledged", "resolved"]
MessageState = Literal["pending", "delivered", "abandoned"]


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so times go in as UTC and come out marked as such."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


class Table(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )
    registry = registry(metadata=metadata, type_annotation_map={datetime: UtcTime, str: Text})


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


class Message(Table):
    """One event for one subscriber."""

    __tablename__ = "outbox"
    __table_args__ = (Index("ix_outbox_waiting", "subscriber", "state", "due_at"),)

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


class User(Table):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    created_at: Mapped[datetime]


class Login(Table):
    """One signed-in browser."""

    __tablename__ = "logins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    expires_at: Mapped[datetime]
