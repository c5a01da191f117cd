"""What several servers on one database need, and which of them has each upload."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "charge",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("holder", sa.Text),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("beats", sa.BigInteger, nullable=False),
        sa.Column("signing_key", sa.Text, nullable=False),
    )
    # These are rewritten many times a second, and are worthless after a crash.
    fleeting = ["UNLOGGED"] if op.get_bind().dialect.name == "postgresql" else []
    op.create_table(
        "servers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("previewed", sa.JSON, nullable=False),
        prefixes=fleeting,
    )
    op.create_table(
        "bulletins",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("posted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        prefixes=fleeting,
    )
    op.create_table(
        "server_requests",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("asked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("arguments", sa.JSON, nullable=False),
        sa.Column("taken", sa.Boolean, nullable=False),
        sa.Column("answer", sa.JSON),
        prefixes=fleeting,
    )
    op.add_column("recordings", sa.Column("server", sa.Text))
