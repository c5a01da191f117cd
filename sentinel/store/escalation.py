"""Escalates the alerts that nobody acknowledges in time, on a thread of its own."""

import logging
import threading
from datetime import UTC, datetime, timedelta

from sentinel.config.alarms import Alarms
from sentinel.store.alerts import Alerts
from sentinel.store.database import cause_of

log = logging.getLogger(__name__)

_LONGEST_SLEEP_S = 10.0
"""Bounds the delay when the machine's clock is set forward."""
_AFTER_TROUBLE_S = 2.0
_FINISH_S = 10.0


class Escalator:
    """All it knows comes from the database, so a restart neither drops nor repeats a deadline."""

    def __init__(self, alerts: Alerts, settings: Alarms) -> None:
        self._alerts = alerts
        self._patience = timedelta(seconds=settings.escalate_after)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="escalator", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._alerts.changes.announce()
        self._thread.join(_FINISH_S)

    def _run(self) -> None:
        changes, failure = self._alerts.changes, None
        while True:
            # Read first, so that a commit or a close during the round cuts the wait short.
            revision = changes.revision
            if self._closed.is_set():
                return
            try:
                changes.wait(revision, self._escalate_next())
                failure = None
            except Exception as error:
                if failure != (failure := cause_of(error)):
                    log.error("Escalation is held up: %s. Retrying.", failure)
                self._closed.wait(_AFTER_TROUBLE_S)

    def _escalate_next(self) -> float:
        """Returns the seconds until there is more to do."""
        alert = self._alerts.next_to_escalate()
        if alert is None:
            return _LONGEST_SLEEP_S
        left_s = (alert.raised_at + self._patience - datetime.now(UTC)).total_seconds()
        if left_s > 0:
            return min(left_s, _LONGEST_SLEEP_S)
        if self._alerts.escalate(alert.id):
            log.warning('Nobody has acknowledged alert %s on "%s".', alert.id, alert.camera_id)
        return 0.0
