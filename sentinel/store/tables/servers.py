"""How the servers that share a PostgreSQL database keep in step. On SQLite these stay empty."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.base import Table


class Charge(Table):
    """It has one row."""

    __tablename__ = "charge"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    holder: Mapped[str | None]
    """The id of the server in charge, which is new at each start."""
    name: Mapped[str]
    beats: Mapped[int] = mapped_column(BigInteger)
    """Goes up for as long as the holder lives."""
    signing_key: Mapped[str]


class StoredServer(Table):
    __tablename__ = "servers"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    seen_at: Mapped[datetime]
    previewed: Mapped[list[str]] = mapped_column(JSON)
    """The cameras that someone is looking at through it."""


class StoredBulletin(Table):
    """The latest of each kind from the server in charge."""

    __tablename__ = "bulletins"

    kind: Mapped[str] = mapped_column(primary_key=True)
    posted_at: Mapped[datetime]
    body: Mapped[bytes]


class StoredRequest(Table):
    """Something that only the server in charge can do."""

    __tablename__ = "server_requests"

    id: Mapped[str] = mapped_column(primary_key=True)
    asked_at: Mapped[datetime]
    action: Mapped[str]
    arguments: Mapped[list[str]] = mapped_column(JSON)
    taken: Mapped[bool]
    answer: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
