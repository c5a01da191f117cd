"""Writes sightings in order, on a thread of its own, and retries until each is stored."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from sentinel.store.alerts import Alerts
from sentinel.store.database import cause_of
from sentinel.store.records import ClipPart, Finding, PossibleSighting, Sighting
from sentinel.store.spool import Spool
from sentinel.store.tables.alerts import StoredAlert

log = logging.getLogger(__name__)

_RETRY_S = 0.5
_LAST_CHANCE_S = 10.0


class Recorder:
    def __init__(
        self,
        alerts: Alerts,
        spool: Spool,
        on_raised: Callable[[StoredAlert], None],
        archive: Callable[[PossibleSighting | ClipPart], None] = lambda _: None,
    ) -> None:
        """`archive` takes the findings that are not alerts, and must not block."""
        self._alerts = alerts
        self._spool = spool
        self._on_raised = on_raised
        self._archive = archive
        self._waiting: deque[Sighting] = deque(spool.read())
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._failure: str | None = None
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def submit(self, finding: Finding) -> None:
        if not isinstance(finding, Sighting):
            self._archive(finding)
            return
        with self._changed:
            self._waiting.append(finding)
            self._changed.notify_all()

    def unstored(self) -> list[Sighting]:
        """The sightings that the database is refusing, for showing some other way."""
        with self._changed:
            return list(self._waiting) if self._failure else []

    def close(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting, _LAST_CHANCE_S)
            self._closed.set()
            self._changed.notify_all()
            for lost in self._waiting:
                log.error('An alert on "%s" at %s is not stored yet.', lost.camera_id, lost.seen_at)
                self._spool.keep(lost)
        self._thread.join(_LAST_CHANCE_S)

    def _run(self) -> None:
        while sighting := self._next():
            try:
                raised = self._alerts.record(sighting)
            # Whatever went wrong, giving up would abandon someone.
            except Exception as error:
                self._note_failure(sighting, cause_of(error))
                self._closed.wait(_RETRY_S)
                continue
            with self._changed:
                self._spool.discard(sighting)
                self._failure = None
                self._waiting.popleft()
                self._changed.notify_all()
            if raised:
                self._tell(raised)

    def _next(self) -> Sighting | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
            return None if self._closed.is_set() else self._waiting[0]

    def _note_failure(self, sighting: Sighting, cause: str) -> None:
        if cause != self._failure:
            log.error('Cannot store an alert on "%s": %s. Retrying.', sighting.camera_id, cause)
        self._failure = cause

    def _tell(self, alert: StoredAlert) -> None:
        try:
            self._on_raised(alert)
        except Exception:
            log.exception("Alert %s is stored, but announcing it failed.", alert.id)
