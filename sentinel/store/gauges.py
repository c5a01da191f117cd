"""What the database holds right now, counted for monitoring. Each query walks an index."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from sentinel.store.database import Database
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.history import EVERY_CAMERA, Tally
from sentinel.store.tables.outbox import Message


@dataclass(frozen=True, slots=True)
class Counts:
    alerts: dict[str, int]
    """By state, without tests and trials."""
    unanswered_since: datetime | None
    messages: dict[tuple[str, str], int]
    """By subscriber and state."""


class Gauges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> Counts:
        alerts = select(Tally.state, func.sum(Tally.alerts)).group_by(Tally.state)
        alerts = alerts.filter_by(camera_id=EVERY_CAMERA, test=False, trial=False)
        unanswered = select(StoredAlert.raised_at).filter_by(state="new", test=False, trial=False)
        kinds = Message.subscriber, Message.state
        with self._database.reading() as session:
            messages = session.execute(select(*kinds, func.count()).group_by(*kinds))
            return Counts(
                dict(session.execute(alerts).all()),
                session.scalar(unanswered.order_by(StoredAlert.raised_at).limit(1)),
                {(subscriber, state): count for subscriber, state, count in messages},
            )
