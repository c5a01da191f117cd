"""Possible signals: listed in silence, then dismissed, or raised as alerts, by an operator."""

import threading
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import delete, func, select

from sentinel.store.alerts import Alerts
from sentinel.store.database import Database
from sentinel.store.evidence import Evidence
from sentinel.store.records import PossibleSighting, Sighting
from sentinel.store.spool import as_json, from_json
from sentinel.store.tables.review import ReviewState, StoredPossible


class Reviews:
    def __init__(
        self, database: Database, alerts: Alerts, evidence: Evidence, most_per_camera: int
    ) -> None:
        self._database = database
        self._alerts = alerts
        self._evidence = evidence
        self._most_per_camera = most_per_camera
        # Raising takes two transactions, and nothing may dismiss or drop the signal between them.
        self._deciding = threading.Lock()

    def add(self, possible: PossibleSighting) -> None:
        """Beyond a camera's share, its dismissed signals go first, and then its oldest."""
        surplus = (
            select(StoredPossible.id)
            .where(StoredPossible.camera_id == possible.sighting.camera_id)
            .where(StoredPossible.state != "raised")
            .order_by(StoredPossible.state == "dismissed", StoredPossible.seen_at.desc())
            .offset(self._most_per_camera)
        )
        with self._deciding, self._database.writing() as session:
            session.add(_new_signal(possible))
            dropped = list(session.scalars(surplus))
            session.execute(delete(StoredPossible).where(StoredPossible.id.in_(dropped)))
            self._evidence.remove(session, dropped)
        for signal_id in dropped:
            self._evidence.remove_files(signal_id)

    def get(self, signal_id: str) -> StoredPossible | None:
        with self._database.reading() as session:
            return session.get(StoredPossible, signal_id)

    def latest(self, state: ReviewState, limit: int, offset: int = 0) -> list[StoredPossible]:
        query = select(StoredPossible).filter_by(state=state)
        query = query.order_by(StoredPossible.seen_at.desc(), StoredPossible.id)
        with self._database.reading() as session:
            return list(session.scalars(query.limit(limit).offset(offset)))

    def counts(self) -> dict[ReviewState, int]:
        query = select(StoredPossible.state, func.count()).group_by(StoredPossible.state)
        with self._database.reading() as session:
            return dict(session.execute(query).all())

    def sighting(self, signal_id: str) -> Sighting | None:
        with self._database.reading() as session:
            stored = session.scalar(select(StoredPossible.sighting).filter_by(id=signal_id))
        return from_json(stored) if stored else None

    def dismiss(self, signal_id: str, user: str) -> StoredPossible | None:
        """Changes only an open signal. Returns None if there is no such signal."""
        with self._deciding:
            return self._decide(signal_id, "dismissed", user, allowed=("open",))

    def raise_alert(self, signal_id: str, user: str) -> StoredPossible | None:
        """The alert takes the signal's id. Raising it again does nothing."""
        with self._deciding:
            if sighting := self.sighting(signal_id):
                self._alerts.record(_as_of_now(sighting), by=user)
            return self._decide(signal_id, "raised", user, allowed=("open", "dismissed"))

    def _decide(
        self, signal_id: str, state: ReviewState, user: str, allowed: tuple[ReviewState, ...]
    ) -> StoredPossible | None:
        with self._database.writing() as session:
            signal = session.get(StoredPossible, signal_id)
            if signal and signal.state in allowed:
                signal.state, signal.reviewed_by = state, user
                signal.reviewed_at = datetime.now(UTC)
            return signal


def _as_of_now(sighting: Sighting) -> Sighting:
    """Deadlines run from the operator's decision, and a trial does not mute a person's word."""
    now = datetime.now(UTC)
    started_s = sighting.alert.started_s - (now - sighting.seen_at).total_seconds()
    alert = replace(sighting.alert, started_s=started_s)
    return replace(sighting, alert=alert, seen_at=now, trial=False)


def _new_signal(possible: PossibleSighting) -> StoredPossible:
    sighting = possible.sighting
    return StoredPossible(
        id=sighting.id,
        camera_id=sighting.camera_id,
        camera_name=sighting.camera_name,
        location=sighting.location,
        gesture=sighting.alert.gesture.name,
        folds=possible.folds,
        confidence=float(sighting.alert.confidence),
        test=sighting.test,
        trial=sighting.trial,
        seen_at=sighting.seen_at,
        listed_at=datetime.now(UTC),
        state="open",
        sighting=as_json(sighting),
    )
