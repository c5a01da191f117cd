"""Recorded footage, the marks on its timeline, and the places from which it can be decoded."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "recordings",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("path", sa.Text),
        sa.Column("size_bytes", sa.BigInteger, nullable=False),
        sa.Column("added_by", sa.Text),
        sa.Column("added_at", TIME, nullable=False),
        sa.Column("typed_start", TIME),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("problem", sa.Text),
        sa.Column("source", sa.JSON),
        sa.Column("method", sa.JSON),
        sa.Column("coverage", sa.JSON),
    )
    op.create_index("ix_recordings_added", "recordings", ["added_at"])
    op.create_table(
        "recording_marks",
        _recording_id(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("start_s", sa.Double, nullable=False),
        sa.Column("end_s", sa.Double, nullable=False),
        sa.Column("signal", sa.JSON),
    )
    op.create_table(
        "recording_bookmarks",
        _recording_id(),
        sa.Column("time_s", sa.Double, primary_key=True),
        sa.Column("stamp", sa.BigInteger),
        sa.Column("byte", sa.BigInteger, nullable=False),
    )


def _recording_id() -> sa.Column:
    owner = sa.ForeignKey("recordings.id", ondelete="CASCADE")
    return sa.Column("recording_id", sa.Text, owner, primary_key=True)
