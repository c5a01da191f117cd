"""Outcomes, owners, escalation and a timeline for alerts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for column in (
        sa.Column("outcome", sa.Text),
        sa.Column("owner", sa.Text),
        sa.Column("escalated_at", sa.DateTime(timezone=True)),
        sa.Column("instructions", sa.Text, nullable=False, server_default=""),
        sa.Column("trial", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("hand_signal", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Column("urgency", sa.Integer, nullable=False, server_default="0"),
    ):
        op.add_column("alerts", column)
    op.execute(
        "UPDATE alerts SET owner = COALESCE(acknowledged_by, resolved_by), "
        "urgency = CASE priority WHEN 'high' THEN 5 WHEN 'medium' THEN 4 ELSE 3 END"
    )
    op.create_index("ix_alerts_queue", "alerts", ["state", "urgency", "raised_at"])
    op.create_table(
        "alert_steps",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "alert_id", sa.Text, sa.ForeignKey("alerts.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("actor", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("note", sa.Text, nullable=False),
    )
    op.create_index("ix_alert_steps_alert", "alert_steps", ["alert_id", "id"])
    for kind, actor in (
        ("raised", "NULL"),
        ("acknowledged", "acknowledged_by"),
        ("resolved", "resolved_by"),
    ):
        op.execute(
            "INSERT INTO alert_steps (alert_id, at, kind, actor, note) "
            f"SELECT id, {kind}_at, '{kind}', {actor}, '' FROM alerts WHERE {kind}_at IS NOT NULL"
        )
