"""Gesture commands, their messages in the outbox, and the cameras that are suspended."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "commands",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("camera_id", sa.Text, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("issued_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("withheld", sa.Text),
    )
    op.create_index("ix_commands_camera", "commands", ["camera_id", "sequence"])
    op.create_table(
        "command_suspensions",
        sa.Column("camera_id", sa.Text, primary_key=True),
        sa.Column("suspended_by", sa.Text, nullable=False),
        sa.Column("suspended_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.add_column("outbox", sa.Column("command_id", sa.Text))
    op.create_index("ix_outbox_command", "outbox", ["command_id"])
