"""A daily tally of alerts, the triggers that keep it true, and an index that covers the filters."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

KEY = "camera_id, day, gesture, priority, state, outcome, owner, test, trial"
COLUMNS = f"{KEY}, alerts, answered, wait_ms"
TALLIED = (
    "raised_at, camera_id, gesture, priority, state, outcome, owner, test, trial, "
    "acknowledged_at, resolved_at"
)
DAY = {
    "sqlite": "substr({row}.raised_at, 1, 10)",
    "postgresql": "CAST({row}.raised_at AT TIME ZONE 'UTC' AS date)",
}
WAIT_MS = {
    "sqlite": "max(0, round((julianday({answered_at}) - julianday({row}.raised_at)) * 86400000))",
    "postgresql": "greatest(0, round(extract(epoch FROM {answered_at} - {row}.raised_at) * 1000))",
}


def upgrade() -> None:
    dialect = op.get_bind().dialect.name
    op.create_index("ix_alerts_history", "alerts", TALLIED.replace(",", ", id,", 1).split(", "))
    op.create_table(
        "alert_tallies",
        sa.Column("camera_id", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        *(
            sa.Column(name, sa.Text, primary_key=True)
            for name in ("gesture", "priority", "state", "outcome", "owner")
        ),
        sa.Column("test", sa.Boolean, primary_key=True),
        sa.Column("trial", sa.Boolean, primary_key=True),
        sa.Column("alerts", sa.Integer, nullable=False),
        sa.Column("answered", sa.Integer, nullable=False),
        sa.Column("wait_ms", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    sums = ", ".join(f"sum({amount})" for amount in amounts("alerts", dialect))
    for camera in ("camera_id", "CAST('' AS text)"):
        op.execute(
            f"INSERT INTO alert_tallies ({COLUMNS}) "
            f"SELECT {camera}, {kind('alerts', dialect)}, {sums} FROM alerts "
            "GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9"
        )
    create_triggers(dialect)


def create_triggers(dialect: str) -> None:
    """SQLite drops a table's triggers with it, so whatever rebuilds `alerts` must redo this."""
    add, remove = count("NEW", 1, dialect), count("OLD", -1, dialect)
    for name, event, body in (
        ("tally_new_alert", "INSERT", add),
        ("tally_changed_alert", f"UPDATE OF {TALLIED}", remove + add),
        ("tally_deleted_alert", "DELETE", remove),
    ):
        trigger = f"CREATE TRIGGER {name} AFTER {event} ON alerts FOR EACH ROW"
        if dialect == "sqlite":
            op.execute(f"{trigger} BEGIN {body} END")
            continue
        # Without the lock, two writers that change tallies in opposite orders would deadlock.
        op.execute(
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"PERFORM pg_advisory_xact_lock(CAST(TG_RELID AS bigint)); {body} RETURN NULL; END $$"
        )
        op.execute(f"{trigger} EXECUTE FUNCTION {name}()")


def count(row: str, sign: int, dialect: str) -> str:
    """Adds an alert to, or takes it from, its camera's tally and that of all cameras."""
    change = ", ".join(f"{sign} * {amount}" for amount in amounts(row, dialect))
    statements = ""
    for camera in (f"{row}.camera_id", "''"):
        key = f"{camera}, {kind(row, dialect)}"
        statements += (
            f"INSERT INTO alert_tallies ({COLUMNS}) VALUES ({key}, {change}) "
            f"ON CONFLICT ({KEY}) DO UPDATE SET "
            "alerts = alert_tallies.alerts + excluded.alerts, "
            "answered = alert_tallies.answered + excluded.answered, "
            "wait_ms = alert_tallies.wait_ms + excluded.wait_ms; "
        )
        if sign < 0:
            statements += f"DELETE FROM alert_tallies WHERE ({KEY}) = ({key}) AND alerts = 0; "
    return statements


def kind(row: str, dialect: str) -> str:
    return (
        f"{DAY[dialect].format(row=row)}, {row}.gesture, {row}.priority, {row}.state, "
        f"coalesce({row}.outcome, ''), coalesce({row}.owner, ''), {row}.test, {row}.trial"
    )


def amounts(row: str, dialect: str) -> tuple[str, str, str]:
    answered_at = f"coalesce({row}.acknowledged_at, {row}.resolved_at)"
    wait_ms = WAIT_MS[dialect].format(row=row, answered_at=answered_at)
    return "1", f"CAST({answered_at} IS NOT NULL AS integer)", f"coalesce({wait_ms}, 0)"
