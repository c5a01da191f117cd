"""Looks the system over every second, and raises and clears system alerts.

The open ones live in memory, so they show, sound and can be acknowledged with no database.
"""

import logging
import threading
import time
from collections.abc import Callable, Sized
from datetime import UTC, datetime
from functools import partial
from itertools import batched
from pathlib import Path

from sentinel.config.alarms import Alarms
from sentinel.store.board import Board
from sentinel.store.changes import Changes
from sentinel.store.database import Database, cause_of
from sentinel.store.deadline import Deadline
from sentinel.store.outbox import Outbox
from sentinel.store.system import survey
from sentinel.store.system.backlog import Backlog
from sentinel.store.system.judge import Judge
from sentinel.store.system.ledger import Ledger
from sentinel.store.system.records import Event, SystemAlert

log = logging.getLogger(__name__)

_ROUND_S = 1.0
_PATIENCE_S = 2.0
_FINISH_S = 5.0
_EVENTS_AT_ONCE = 20
"""A person's alert may have to wait for one such transaction."""
_BETWEEN_BATCHES_S = 0.5
"""Leaves the server time for people's alerts while it reports a large outage."""


class Watchdog:
    def __init__(
        self,
        settings: Alarms,
        folder: Path,
        database: Database,
        outbox: Outbox,
        commits: Changes,
        board: Board,
        unstored: Callable[[], Sized],
        evidence_problem: Callable[[], str | None] = lambda: None,
    ) -> None:
        """`unstored` gives the gesture alerts that the database is refusing."""
        self.ledger = Ledger(database, outbox, commits)
        self.storage_problem: str | None = None
        """As of the last round, whether or not it has raised an alert yet."""
        self._round_s = min(_ROUND_S, settings.fault_after / 4)
        self._folder = folder
        self._outbox = outbox
        self._unstored = unstored
        self._evidence_problem = evidence_problem
        self._cameras = survey.CameraSurvey(board)
        self._backlog = Backlog(folder)
        self._sent_keys: set[str] = set()
        self._deadline = Deadline(_PATIENCE_S)
        self._judge = Judge(settings, self._left_open())
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
        self._thread.start()

    def open_alerts(self) -> list[SystemAlert]:
        """Newest first."""
        with self._lock:
            return sorted(self._judge.open.values(), key=lambda each: each.raised_at, reverse=True)

    def acknowledge(self, alert_id: str, user: str) -> SystemAlert | None:
        """None if there is no such open alert."""
        with self._lock:
            self._note(self._judge.acknowledge(alert_id, user, datetime.now(UTC)))
            return self._judge.open.get(alert_id)

    def adopt_stored(self) -> None:
        """Takes on the open alerts that another server raised, so that they clear."""
        with self._lock:
            known = {*self._judge.open, *(event.alert.id for event in self._backlog.events)}
        for alert in self.ledger.still_open():
            if alert.id not in known:
                with self._lock:
                    self._judge.open.setdefault(alert.id, alert)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_FINISH_S)

    def _left_open(self) -> list[SystemAlert]:
        alerts = {alert.id: alert for alert in self.ledger.still_open()}
        for event in {each.alert.id: each for each in self._backlog.events}.values():
            stored = self.ledger.get(event.alert.id)
            if not stored or stored.sequence < event.alert.sequence:
                alerts[event.alert.id] = event.alert
        return [alert for alert in alerts.values() if not alert.cleared_at]

    def _run(self) -> None:
        while not self._closed.wait(self._round_s):
            try:
                self._look()
                self._keep_records()
            except Exception:
                log.exception("The watchdog's round failed.")
        self._keep_records()

    def _look(self) -> None:
        now_s = time.monotonic()
        readings = {
            **self._cameras.read(now_s),
            **survey.subscriber_readings(self._outbox.failing_subscribers()),
            **survey.storage_readings(self.storage_problem),
            **survey.storage_readings(self._evidence_problem(), "evidence"),
        }
        with self._lock:
            self._note(self._judge.update(readings, now_s, datetime.now(UTC)))

    def _note(self, events: list[Event]) -> None:
        self._backlog.add(events)
        for event in events:
            if event.type == "system.raised":
                log.error("SYSTEM ALERT: %s", event.text)
            elif event.type == "system.cleared":
                log.info("%s", event.text)

    def _keep_records(self) -> None:
        refusal = None
        try:
            self._use_database()
        # Whatever went wrong, subscribers must still hear of it.
        except Exception as error:
            refusal = f"The database cannot be written: {cause_of(error)}."
        # First, so that a restart can clear whatever a subscriber has been told of.
        self._backlog.save()
        if refusal:
            self._send_unstored()
        elif self._unstored():
            refusal = "The database is refusing an alert. See the log."
        self.storage_problem = survey.folder_problem(self._folder) or refusal

    def _use_database(self) -> None:
        """A long backlog is no fault of the database, and what is left waits for the next round."""
        until_s = time.monotonic() + _PATIENCE_S
        for events in batched(self._backlog.events, _EVENTS_AT_ONCE, strict=False):
            self._deadline.run(partial(self._store, events))
            if len(events) == _EVENTS_AT_ONCE:
                self._closed.wait(_BETWEEN_BATCHES_S)
            if time.monotonic() > until_s:
                return
        self._deadline.run(self.ledger.try_writing)

    def _store(self, events: tuple[Event, ...]) -> None:
        self.ledger.store(events)
        self._backlog.remove(events)

    def _send_unstored(self) -> None:
        events = self._backlog.events
        for event in events:
            if event.key not in self._sent_keys:
                self.ledger.send_unstored(event)
        self._sent_keys = {event.key for event in events}
