"""Tells subscribers about alerts and their evidence. Trials stay in the control room."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from sentinel.store.bodies import alert_body, timestamp
from sentinel.store.clips import clip_shows
from sentinel.store.links import LIFETIME, Grant, Links
from sentinel.store.outbox import Outbox
from sentinel.store.tables.alerts import Step, StoredAlert
from sentinel.store.tables.review import StoredClip


class Reports:
    def __init__(self, outbox: Outbox, public_url: str | None, links: Links | None) -> None:
        """Without `links`, evidence is not announced."""
        self._outbox = outbox
        self._public_url = public_url
        self.links = links

    def step(self, session: Session, alert: StoredAlert, step: Step) -> None:
        if step.kind == "noted" or alert.trial:
            return
        self._outbox.add(session, *self._next_event(alert, step))
        if step.kind == "raised":
            # A possible signal, or an alert that the database refused, may have its clip already.
            self._evidence(session, StoredAlert.id == alert.id)

    def unstored(self, alert: StoredAlert, step: Step) -> None:
        """Sends the very message that `step` will write, once the alert can be stored."""
        if not alert.trial:
            self._outbox.add_unstored(*self._next_event(alert, step))

    def clip_ready(self, session: Session, clip_id: str) -> None:
        self._evidence(session, StoredClip.id == clip_id)

    def _next_event(self, alert: StoredAlert, step: Step) -> tuple[str, str, list[str], str]:
        alert.sequence += 1
        event_type = f"alert.{step.kind}"
        body = alert_body(event_type, step.at, alert, self._public_url)
        return event_type, body, [alert.camera_id], f"{alert.id} {alert.sequence}"

    def _evidence(self, session: Session, chosen: ColumnElement[bool]) -> None:
        if self.links is None:
            return
        query = (
            select(StoredAlert, StoredClip)
            .join(StoredClip, clip_shows(StoredAlert))
            .where(chosen, StoredClip.state == "ready", ~StoredAlert.trial)
        )
        now, event_type = datetime.now(UTC), "evidence.ready"
        for alert, clip in session.execute(query).all():
            grant = Grant(alert.id, clip.id, now + LIFETIME)
            folder = (self._public_url or "").rstrip("/") + self.links.folder_of(grant)
            evidence = {
                "clip_url": f"{folder}/clip.mp4",
                "snapshot_url": f"{folder}/snapshot.jpg",
                "expires_at": timestamp(grant.expires_at),
                "started_at": timestamp(clip.started_at),
                "duration_s": clip.duration_s,
            }
            body = alert_body(event_type, now, alert, self._public_url, evidence=evidence)
            self._outbox.add(session, event_type, body, [alert.camera_id], f"{alert.id} {clip.id}")
