"""What lets the history answer quickly however many alerts there are."""

from datetime import date

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column

from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.base import Table

EVERY_CAMERA = ""

# It holds all that the history filters and sums, so only the alerts that are shown get read.
Index(
    "ix_alerts_history",
    StoredAlert.raised_at,
    StoredAlert.id,
    StoredAlert.camera_id,
    StoredAlert.gesture,
    StoredAlert.priority,
    StoredAlert.state,
    StoredAlert.outcome,
    StoredAlert.owner,
    StoredAlert.test,
    StoredAlert.trial,
    StoredAlert.acknowledged_at,
    StoredAlert.resolved_at,
)


class Tally(Table):
    """The alerts of one kind on one UTC day. A kind with no alerts has no row.

    Only the triggers on `alerts` write it, so it changes with them, whoever changes them. Each
    alert is counted twice: under its camera, and under `EVERY_CAMERA`.
    """

    __tablename__ = "alert_tallies"
    __table_args__ = ({"sqlite_with_rowid": False},)

    camera_id: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    gesture: Mapped[str] = mapped_column(primary_key=True)
    priority: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[str] = mapped_column(primary_key=True)
    outcome: Mapped[str] = mapped_column(primary_key=True)
    """Empty where the alert has none, as is `owner`."""
    owner: Mapped[str] = mapped_column(primary_key=True)
    test: Mapped[bool] = mapped_column(primary_key=True)
    trial: Mapped[bool] = mapped_column(primary_key=True)
    alerts: Mapped[int]
    answered: Mapped[int]
    """Those that were acknowledged, or resolved straight away."""
    wait_ms: Mapped[int] = mapped_column(BigInteger)
    """The sum of the times that those waited."""
