"""Operators' pins, which keep alerts from retention."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "alert_pins",
        sa.Column(
            "alert_id", sa.Text, sa.ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("pinned", sa.Boolean, nullable=False),
    )
