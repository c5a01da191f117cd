"""Possible signals: listed in silence, then dismissed, or raised as alerts, by an operator."""

import logging
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentinel.store.alerts import Alerts
from sentinel.store.database import Database
from sentinel.store.evidence import Evidence
from sentinel.store.records import PossibleSighting, Sighting
from sentinel.store.spool import SIGHTING
from sentinel.store.tables.review import ReviewState, StoredPossible

log = logging.getLogger(__name__)


class Reviews:
    def __init__(
        self,
        database: Database,
        alerts: Alerts,
        evidence: Evidence,
        most_per_camera: int,
        most_clips: int,
    ) -> None:
        self._database = database
        self._alerts = alerts
        self._evidence = evidence
        self._most_per_camera = most_per_camera
        self._most_clips = most_clips

    def add(self, possible: PossibleSighting) -> None:
        """Adding one twice does no harm."""
        with self._database.writing() as session:
            if session.get(StoredPossible, possible.id) is None:
                session.add(_new_signal(possible))
            ranked = _most_wanted_first(session, possible.sighting.camera_id)
            surplus = ranked[self._most_per_camera :]
            self._drop(session, surplus)
        for signal_id in surplus:
            self._evidence.remove_files(signal_id)
        self._evidence.give_up_videos(ranked[self._most_clips : self._most_per_camera])

    def get(self, signal_id: str) -> StoredPossible | None:
        with self._database.reading() as session:
            return session.get(StoredPossible, signal_id)

    def latest(self, state: ReviewState, limit: int, offset: int = 0) -> list[StoredPossible]:
        query = select(StoredPossible).filter_by(state=state)
        query = query.order_by(StoredPossible.seen_at.desc(), StoredPossible.id)
        with self._database.reading() as session:
            return list(session.scalars(query.limit(limit).offset(offset)))

    def count(self, state: ReviewState) -> int:
        query = select(func.count()).where(StoredPossible.state == state)
        with self._database.reading() as session:
            return session.execute(query).scalar_one()

    def counts(self) -> dict[ReviewState, int]:
        query = select(StoredPossible.state, func.count()).group_by(StoredPossible.state)
        with self._database.reading() as session:
            return dict(session.execute(query).all())

    def sighting(self, signal_id: str) -> Sighting | None:
        with self._database.reading() as session:
            stored = session.scalar(select(StoredPossible.sighting).filter_by(id=signal_id))
        return SIGHTING.unpack(stored) if stored else None

    def dismiss(self, signal_id: str, user: str) -> StoredPossible | None:
        """Changes only an open signal. Returns None if there is no such signal."""
        with self._database.writing() as session:
            signal = session.get(StoredPossible, signal_id)
            if signal and signal.state == "open":
                _decide(signal, "dismissed", user)
            return signal

    def raise_alert(self, signal_id: str, user: str) -> StoredPossible | None:
        """The alert takes the signal's id. Raising it again does nothing."""
        with self._alerts.changing() as session:
            signal = session.get(StoredPossible, signal_id)
            if signal and signal.state in ("open", "dismissed"):
                sighting = _as_of_now(SIGHTING.unpack(signal.sighting))
                self._alerts.record_in(session, sighting, by=user)
                _decide(signal, "raised", user)
            return signal

    def _drop(self, session: Session, signal_ids: list[str]) -> None:
        """One that nobody reviewed leaves its camera and time on the page."""
        self._evidence.remove(session, signal_ids)
        for signal_id in signal_ids:
            signal = session.get_one(StoredPossible, signal_id)
            if signal.state == "dismissed":
                session.delete(signal)
            else:
                signal.state, signal.sighting = "dropped", b""
                log.warning('An unreviewed possible signal on "%s" is dropped.', signal.camera_id)


def _decide(signal: StoredPossible, state: ReviewState, user: str) -> None:
    signal.state, signal.reviewed_by, signal.reviewed_at = state, user, datetime.now(UTC)


def _most_wanted_first(session: Session, camera_id: str) -> list[str]:
    """A camera's open signals and then its dismissed ones, each latest first.

    Gestures take turns, so that a crowd's waves cannot push out the one fold among them.
    """
    latest_first = StoredPossible.seen_at.desc()
    turn = func.row_number().over(
        partition_by=(StoredPossible.state, StoredPossible.gesture), order_by=latest_first
    )
    query = (
        select(StoredPossible.id)
        .where(StoredPossible.camera_id == camera_id)
        .where(StoredPossible.state.in_(("open", "dismissed")))
        .order_by(StoredPossible.state == "dismissed", turn, latest_first)
    )
    return list(session.scalars(query))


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
        sighting=SIGHTING.pack(sighting),
    )
