"""Clips, and possible signals."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "clips",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("camera_id", sa.Text, nullable=False),
        sa.Column("run", sa.Text, nullable=False),
        sa.Column("track", sa.Integer, nullable=False),
        sa.Column("gesture", sa.Text, nullable=False),
        sa.Column("possible", sa.Boolean, nullable=False),
        sa.Column("first_seen_at", TIME, nullable=False),
        sa.Column("last_seen_at", TIME, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("begun_at", TIME, nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("started_at", TIME),
        sa.Column("duration_s", sa.Double),
        sa.Column("folds", sa.JSON, nullable=False),
    )
    op.create_index("ix_clips_signaller", "clips", ["run", "track"])
    op.create_table(
        "possible_signals",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("camera_id", sa.Text, nullable=False),
        sa.Column("camera_name", sa.Text, nullable=False),
        sa.Column("location", sa.Text, nullable=False),
        sa.Column("gesture", sa.Text, nullable=False),
        sa.Column("folds", sa.Integer, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("test", sa.Boolean, nullable=False),
        sa.Column("trial", sa.Boolean, nullable=False),
        sa.Column("seen_at", TIME, nullable=False),
        sa.Column("listed_at", TIME, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reviewed_at", TIME),
        sa.Column("reviewed_by", sa.Text),
        sa.Column("sighting", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_possible_signals_state", "possible_signals", ["state", "seen_at"])
    op.create_index("ix_possible_signals_camera", "possible_signals", ["camera_id"])
