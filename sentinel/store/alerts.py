"""An alert's life: raised, extended, escalated, acknowledged, taken over, noted and resolved."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from sentinel.errors import SentinelError
from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.links import Links
from sentinel.store.outbox import Outbox
from sentinel.store.queue import Queue, read_queue
from sentinel.store.ranking import urgency
from sentinel.store.records import Sighting, is_hand_signal
from sentinel.store.reports import Reports
from sentinel.store.signallers import LONGEST_PAUSE, Signallers
from sentinel.store.tables.alerts import Outcome, Snapshot, Step, StepKind, StoredAlert


class WrongStateError(SentinelError):
    """The alert is not at the stage of its life where this can be done."""


class Alerts:
    """The methods that change an alert by its id return None if there is no such alert."""

    def __init__(
        self,
        database: Database,
        outbox: Outbox,
        public_url: str | None = None,
        links: Links | None = None,
    ) -> None:
        self._database = database
        self._signallers = Signallers()
        self.reports = Reports(outbox, public_url, links)
        self.changes = Changes()
        """Announces each commit."""

    def record(self, sighting: Sighting) -> StoredAlert | None:
        """Returns the alert if the sighting raised one, and None if it extended one."""
        with self.changing() as session:
            alert = self.record_in(session, sighting, by=None)
        self._signallers.note(sighting)
        return alert

    def report_unstored(self, sighting: Sighting) -> None:
        """Tells subscribers without the database, unless the sighting only extends an alert."""
        if self._signallers.note(sighting):
            self.reports.unstored(new_alert(sighting), _step("raised", at=sighting.seen_at))

    def record_in(self, session: Session, sighting: Sighting, by: str | None) -> StoredAlert | None:
        """As `record`, within `changing`. `by` is the operator who raised it, if no rule did."""
        earlier = _alerts_of_signaller(session, sighting)
        if any(sighting.id in (alert.id, alert.last_sighting_id) for alert in earlier):
            return None
        for alert in earlier:
            pause = sighting.started_at - alert.last_seen_at
            if alert.state != "resolved" and pause <= LONGEST_PAUSE:
                _extend(alert, sighting)
                return None
        alert = new_alert(sighting)
        session.add(alert)
        session.flush()
        session.add(Snapshot(alert_id=alert.id, jpeg=sighting.jpeg))
        self._log(session, alert, _step("raised", by, at=None if by else sighting.seen_at))
        return alert

    def escalate(self, alert_id: str) -> bool:
        """Does nothing, and returns False, if it was acknowledged or escalated meanwhile."""
        with self.changing() as session:
            alert = session.get(StoredAlert, alert_id)
            if not alert or alert.state != "new" or alert.escalated_at or alert.trial:
                return False
            step = _step("escalated")
            alert.escalated_at = step.at
            self._log(session, alert, step)
            return True

    def acknowledge(self, alert_id: str, user: str) -> StoredAlert | None:
        """The first to acknowledge keeps the credit, and becomes the owner."""
        with self.changing() as session:
            alert = session.get(StoredAlert, alert_id)
            if alert and alert.state == "new":
                self._acknowledge(session, alert, user)
            return alert

    def take_over(self, alert_id: str, user: str) -> StoredAlert | None:
        with self.changing() as session:
            alert = session.get(StoredAlert, alert_id)
            if alert and alert.state == "resolved":
                raise WrongStateError("This alert is resolved, so there is nothing to take over.")
            if alert and alert.state == "new":
                self._acknowledge(session, alert, user)
            elif alert and alert.owner != user:
                alert.owner = user
                self._log(session, alert, _step("taken_over", user))
            return alert

    def add_note(self, alert_id: str, user: str, note: str) -> StoredAlert | None:
        with self.changing() as session:
            if alert := session.get(StoredAlert, alert_id):
                self._log(session, alert, _step("noted", user, note=note))
            return alert

    def resolve(
        self, alert_id: str, user: str, outcome: Outcome | None = None, note: str = ""
    ) -> StoredAlert | None:
        """The first to resolve decides the outcome. A latecomer's note is still kept."""
        with self.changing() as session:
            alert = session.get(StoredAlert, alert_id)
            if alert and alert.state != "resolved":
                step = _step("resolved", user, outcome, note)
                alert.state, alert.resolved_at, alert.resolved_by = "resolved", step.at, user
                alert.outcome, alert.owner = outcome, alert.owner or user
                self._log(session, alert, step)
                self._database.tell(session, "resolved", alert_id)
            elif alert and note:
                self._log(session, alert, _step("noted", user, note=note))
        if alert:
            self._signallers.forget(alert)
        return alert

    def note_resolved_elsewhere(self, alert_id: str) -> None:
        """So that its signaller's next signal is news, even if it cannot be stored."""
        if alert := self.get(alert_id):
            self._signallers.forget(alert)

    def correct(
        self, alert_id: str, user: str, outcome: Outcome, note: str = ""
    ) -> StoredAlert | None:
        """Changes the outcome of a resolved alert. The timeline keeps the earlier one."""
        with self.changing() as session:
            alert = session.get(StoredAlert, alert_id)
            if alert and alert.state != "resolved":
                raise WrongStateError("This alert is still open. Resolve it to give it an outcome.")
            if alert and alert.outcome != outcome:
                alert.outcome = outcome
                self._log(session, alert, _step("corrected", user, outcome, note))
            elif alert and note:
                self._log(session, alert, _step("noted", user, note=note))
            return alert

    def get(self, alert_id: str) -> StoredAlert | None:
        with self._database.reading() as session:
            return session.get(StoredAlert, alert_id)

    def timeline(self, alert_id: str) -> list[Step]:
        """Oldest first."""
        query = select(Step).filter_by(alert_id=alert_id).order_by(Step.id)
        with self._database.reading() as session:
            return list(session.scalars(query))

    def queue(self) -> Queue:
        with self._database.reading() as session:
            return read_queue(session)

    def current(self) -> list[StoredAlert]:
        return self.queue().alerts

    def cameras_with_open_alerts(self) -> set[str]:
        is_open = StoredAlert.state.in_(("new", "acknowledged"))
        query = select(StoredAlert.camera_id).where(is_open, ~StoredAlert.trial).distinct()
        with self._database.reading() as session:
            return set(session.scalars(query))

    def yet_to_escalate(self) -> dict[str, datetime]:
        """When each was raised, by its id."""
        query = select(StoredAlert.id, StoredAlert.raised_at)
        query = query.filter_by(state="new", trial=False, escalated_at=None)
        with self._database.reading() as session:
            return dict(session.execute(query).all())

    def snapshot(self, alert_id: str) -> bytes | None:
        with self._database.reading() as session:
            return session.scalar(select(Snapshot.jpeg).where(Snapshot.alert_id == alert_id))

    @contextmanager
    def changing(self) -> Iterator[Session]:
        with self._database.writing() as session:
            yield session
            self._database.tell(session, "alerts")
        self.changes.announce()

    def _acknowledge(self, session: Session, alert: StoredAlert, user: str) -> None:
        step = _step("acknowledged", user)
        alert.state, alert.acknowledged_at = "acknowledged", step.at
        alert.acknowledged_by = alert.owner = user
        self._log(session, alert, step)

    def _log(self, session: Session, alert: StoredAlert, step: Step) -> None:
        """Adds the step to the timeline and tells subscribers. Notes stay in the control room."""
        step.alert_id = alert.id
        session.add(step)
        self.reports.step(session, alert, step)


def _step(
    kind: StepKind,
    actor: str | None = None,
    outcome: Outcome | None = None,
    note: str = "",
    at: datetime | None = None,
) -> Step:
    return Step(kind=kind, actor=actor, outcome=outcome, note=note, at=at or datetime.now(UTC))


def _alerts_of_signaller(session: Session, sighting: Sighting) -> list[StoredAlert]:
    gesture = sighting.alert.gesture
    query = select(StoredAlert).filter_by(
        camera_id=sighting.camera_id,
        run=sighting.run,
        track=gesture.track,
        gesture=gesture.name,
        trial=sighting.trial,
    )
    return list(session.scalars(query))


def _extend(alert: StoredAlert, sighting: Sighting) -> None:
    alert.repeats += 1
    alert.last_sighting_id = sighting.id
    alert.last_seen_at = sighting.seen_at


def new_alert(sighting: Sighting) -> StoredAlert:
    """The alert that the sighting would raise, not yet stored."""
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
        trial=sighting.trial,
        instructions=sighting.instructions,
        hand_signal=is_hand_signal(gesture),
        urgency=urgency(sighting),
        state="new",
        sequence=0,
        repeats=0,
        last_sighting_id=sighting.id,
        started_at=sighting.started_at,
        raised_at=sighting.seen_at,
        last_seen_at=sighting.seen_at,
    )
