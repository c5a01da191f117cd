"""Pinned alerts, which retention never deletes."""

from sqlalchemy import delete, false, func, select

from sentinel.store.database import Database
from sentinel.store.tables.alerts import Pin, StoredAlert

IS_PINNED = func.coalesce(
    select(Pin.pinned).where(Pin.alert_id == StoredAlert.id).scalar_subquery(),
    StoredAlert.outcome == "real",
    false(),
)


class Pins:
    """The methods return None if there is no such alert."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def is_pinned(self, alert_id: str) -> bool | None:
        with self._database.reading() as session:
            pinned = session.scalar(select(IS_PINNED).where(StoredAlert.id == alert_id))
        return None if pinned is None else bool(pinned)

    def set(self, alert_id: str, pinned: bool) -> bool | None:
        with self._database.writing() as session:
            alert = session.get(StoredAlert, alert_id)
            if alert is None:
                return None
            if pinned or alert.outcome == "real":
                session.merge(Pin(alert_id=alert_id, pinned=pinned))
            else:
                # Leaving no word lets it be pinned again if it turns out to be real.
                session.execute(delete(Pin).filter_by(alert_id=alert_id))
            return pinned
