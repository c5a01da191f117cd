"""An alert's life: raised, extended while the person keeps signalling, acknowledged, resolved."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from sentinel.store.bodies import alert_body
from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.outbox import Outbox
from sentinel.store.records import Sighting
from sentinel.store.tables.alerts import AlertState, Snapshot, StoredAlert

_LISTED: dict[AlertState, int] = {"new": 200, "acknowledged": 200, "resolved": 20}
_LONGEST_PAUSE = timedelta(minutes=1)
"""A signal after a longer one is news: help has not come, or the track is now someone else's."""


class Alerts:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._database = database
        self._outbox = outbox
        self.changes = Changes()
        """Announces each commit."""

    def record(self, sighting: Sighting) -> StoredAlert | None:
        """Returns the alert if the sighting raised one, and None if it extended one."""
        with self._changing() as session:
            earlier = _alerts_of_signaller(session, sighting)
            if any(sighting.id in (alert.id, alert.last_sighting_id) for alert in earlier):
                return None
            for alert in earlier:
                pause = sighting.started_at - alert.last_seen_at
                if alert.state != "resolved" and pause <= _LONGEST_PAUSE:
                    _extend(alert, sighting)
                    return None
            alert = _new_alert(sighting)
            session.add(alert)
            session.flush()
            session.add(Snapshot(alert_id=alert.id, jpeg=sighting.jpeg))
            self._publish(session, "alert.raised", sighting.seen_at, alert)
            return alert

    def acknowledge(self, alert_id: str, user: str) -> StoredAlert | None:
        """The first to acknowledge keeps the credit. Returns None if there is no such alert."""
        with self._changing() as session:
            alert = session.get(StoredAlert, alert_id, with_for_update=True)
            if alert and alert.state == "new":
                now = datetime.now(UTC)
                alert.state, alert.acknowledged_at, alert.acknowledged_by = (
                    "acknowledged",
                    now,
                    user,
                )
                self._publish(session, "alert.acknowledged", now, alert)
            return alert

    def resolve(self, alert_id: str, user: str) -> StoredAlert | None:
        with self._changing() as session:
            alert = session.get(StoredAlert, alert_id, with_for_update=True)
            if alert and alert.state != "resolved":
                now = datetime.now(UTC)
                alert.state, alert.resolved_at, alert.resolved_by = "resolved", now, user
                self._publish(session, "alert.resolved", now, alert)
            return alert

    def current(self) -> list[StoredAlert]:
        """New, then acknowledged, then a few resolved alerts, each kind latest first."""
        latest = select(StoredAlert).order_by(StoredAlert.raised_at.desc())
        with self._database.reading() as session:
            return [
                alert
                for state, most in _LISTED.items()
                for alert in session.scalars(latest.where(StoredAlert.state == state).limit(most))
            ]

    def snapshot(self, alert_id: str) -> bytes | None:
        with self._database.reading() as session:
            return session.scalar(select(Snapshot.jpeg).where(Snapshot.alert_id == alert_id))

    @contextmanager
    def _changing(self) -> Iterator[Session]:
        with self._database.writing() as session:
            yield session
        self.changes.announce()

    def _publish(self, session: Session, event_type: str, at: datetime, alert: StoredAlert) -> None:
        alert.sequence += 1
        self._outbox.add(session, event_type, alert_body(event_type, at, alert))


def _alerts_of_signaller(session: Session, sighting: Sighting) -> list[StoredAlert]:
    gesture = sighting.alert.gesture
    query = select(StoredAlert).filter_by(
        camera_id=sighting.camera_id, run=sighting.run, track=gesture.track, gesture=gesture.name
    )
    return list(session.scalars(query.with_for_update()))


def _extend(alert: StoredAlert, sighting: Sighting) -> None:
    alert.repeats += 1
    alert.last_sighting_id = sighting.id
    alert.last_seen_at = sighting.seen_at


def _new_alert(sighting: Sighting) -> StoredAlert:
    gesture = sighting.alert.gesture
    return StoredAlert(
        id=sighting.id,
        camera_id=sighting.camera_id,
        camera_name=sighting.camera_name,
        location=sighting.location,
        run=sighting.run,
        track=gesture.track,
        gesture=gesture.name,
        priority=sighting.alert.priority,
        confidence=float(sighting.alert.confidence),
        test=sighting.test,
        state="new",
        sequence=0,
        repeats=0,
        last_sighting_id=sighting.id,
        started_at=sighting.started_at,
        raised_at=sighting.seen_at,
        last_seen_at=sighting.seen_at,
    )
