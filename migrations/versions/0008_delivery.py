"""Subscribers that asked for no more messages, and an index for the delivery log."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "disabled_subscribers",
        sa.Column("subscriber", sa.Text, primary_key=True),
        sa.Column("disabled_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("ix_outbox_log", "outbox", ["created_at", "id"])
