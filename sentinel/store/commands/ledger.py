"""Stores commands and suspensions on a thread of its own, so that no hover waits for it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import asdict

from sqlalchemy import delete
from sqlalchemy.orm import Session

from sentinel.store.commands.records import Issued, Suspension
from sentinel.store.complaint import Complaint
from sentinel.store.database import Database, cause_of
from sentinel.store.tables.commands import StoredCommand, StoredSuspension
from sentinel.store.tables.outbox import Message

log = logging.getLogger(__name__)

_RETRY_S = 0.2
_PATIENCE_S = 2.0
_MOST_WAITING = 1000
_REFUSED = "Cannot store commands, so only hover is sent: %s. Retrying."


class Ledger:
    def __init__(
        self,
        database: Database,
        is_in_charge: Callable[[Session], bool],
        on_stored: Callable[[list[Issued]], None],
    ) -> None:
        self._database = database
        self._is_in_charge = is_in_charge
        self._on_stored = on_stored
        self._commands: dict[str, Issued] = {}
        self._suspensions: dict[str, Suspension | None] = {}
        self._is_writing = False
        self._complaint = Complaint(log, _REFUSED)
        self._changed = threading.Condition()
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="command ledger", daemon=True).start()

    def keep(self, issued: Issued) -> None:
        """Stores it in one transaction with its messages, as they then stand."""
        with self._changed:
            self._commands[issued.id] = issued
            while len(self._commands) > _MOST_WAITING:
                del self._commands[next(iter(self._commands))]
            self._changed.notify_all()

    def keep_suspension(self, camera_id: str, suspension: Suspension | None) -> None:
        with self._changed:
            self._suspensions[camera_id] = suspension
            self._changed.notify_all()

    def catch_up(self) -> bool:
        """Waits a moment for everything to be stored, and tells whether it is."""
        with self._changed:
            return self._changed.wait_for(
                lambda: not (self._commands or self._suspensions or self._is_writing), _PATIENCE_S
            )

    def close(self) -> None:
        if not self.catch_up():
            log.error("The latest commands or suspensions are not stored.")
        with self._changed:
            self._closed.set()
            self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._is_writing = False
                self._changed.notify_all()
                self._changed.wait_for(
                    lambda: self._commands or self._suspensions or self._closed.is_set()
                )
                if self._closed.is_set():
                    return
                commands, self._commands = self._commands, {}
                suspensions, self._suspensions = self._suspensions, {}
                self._is_writing = True
            if self._write(commands, suspensions):
                self._on_stored(list(commands.values()))
                continue
            with self._changed:
                self._commands = commands | self._commands
                self._suspensions = suspensions | self._suspensions
            self._closed.wait(_RETRY_S)

    def _write(
        self, commands: dict[str, Issued], suspensions: dict[str, Suspension | None]
    ) -> bool:
        try:
            with self._database.writing() as session:
                # A server that has been replaced may stop a vehicle, but never set one going.
                is_in_charge = self._is_in_charge(session)
                for issued in commands.values():
                    if not (is_in_charge or issued.is_hover):
                        issued.end("withdrawn")
                    _write_command(session, issued)
                for camera_id, suspension in suspensions.items():
                    if is_in_charge or suspension:
                        _write_suspension(session, camera_id, suspension)
        except Exception as error:
            self._complaint.make(cause_of(error))
            return False
        self._complaint.withdraw()
        return True


def _write_command(session: Session, issued: Issued) -> None:
    columns = StoredCommand.__table__.columns.keys()
    session.merge(StoredCommand(**{name: getattr(issued, name) for name in columns}))
    for errand in issued.errands:
        session.merge(Message(**asdict(errand.letter)))


def _write_suspension(session: Session, camera_id: str, suspension: Suspension | None) -> None:
    session.execute(delete(StoredSuspension).filter_by(camera_id=camera_id))
    if suspension:
        by, at = suspension.by, suspension.at
        session.add(StoredSuspension(camera_id=camera_id, suspended_by=by, suspended_at=at))
