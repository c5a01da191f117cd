"""Stores system alerts, each event in one transaction with its messages to subscribers."""

from collections.abc import Iterable
from itertools import groupby

from pydantic import TypeAdapter
from sqlalchemy import Select, delete, false, select, update
from sqlalchemy.orm import Session

from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.outbox import Outbox
from sentinel.store.system.bodies import system_body
from sentinel.store.system.records import Event, SystemAlert
from sentinel.store.tables.system import StoredSystemAlert

_KEPT = 10_000
_ALERT = TypeAdapter(SystemAlert)
_NEWEST_FIRST = StoredSystemAlert.raised_at.desc(), StoredSystemAlert.id


class Ledger:
    def __init__(self, database: Database, outbox: Outbox, commits: Changes) -> None:
        self._database = database
        self._outbox = outbox
        self._commits = commits

    def store(self, events: Iterable[Event]) -> None:
        """In one transaction. Storing one twice does no harm."""
        with self._database.writing() as session:
            for alert_id, own in groupby(events, lambda event: event.alert.id):
                stored = session.get(StoredSystemAlert, alert_id)
                if news := [e for e in own if not stored or stored.sequence < e.alert.sequence]:
                    self._add(session, news)
        self._commits.announce()

    def send_unstored(self, event: Event) -> None:
        """Subscribers get it now, under the id that it will have once it is stored."""
        self._outbox.add_unstored(event.type, system_body(event), event.camera_ids, event.key)

    def try_writing(self) -> None:
        """Takes the locks and the rights that a write needs, and wears no disk."""
        with self._database.writing() as session:
            session.execute(update(StoredSystemAlert).where(false()).values(sequence=0))

    def get(self, alert_id: str) -> SystemAlert | None:
        return next(iter(self._read(select(StoredSystemAlert).filter_by(id=alert_id))), None)

    def still_open(self) -> list[SystemAlert]:
        return self._read(select(StoredSystemAlert).filter_by(cleared_at=None))

    def latest(self, count: int, skipped: int = 0) -> list[SystemAlert]:
        query = select(StoredSystemAlert).order_by(*_NEWEST_FIRST)
        return self._read(query.offset(skipped).limit(count))

    def _add(self, session: Session, events: list[Event]) -> None:
        alert = events[-1].alert
        session.merge(StoredSystemAlert(**_ALERT.dump_python(alert, exclude={"mending"})))
        for event in events:
            self._outbox.add(session, event.type, system_body(event), event.camera_ids, event.key)
        if alert.cleared_at:
            kept = select(StoredSystemAlert.id).order_by(*_NEWEST_FIRST).limit(_KEPT)
            old = StoredSystemAlert.cleared_at.is_not(None), StoredSystemAlert.id.not_in(kept)
            session.execute(delete(StoredSystemAlert).where(*old))

    def _read(self, query: Select[StoredSystemAlert]) -> list[SystemAlert]:
        with self._database.reading() as session:
            return [_ALERT.validate_python(vars(row)) for row in session.scalars(query)]
