"""Escalates the alerts that nobody acknowledges in time, on a thread of its own."""

import logging
import math
import threading
import time
from datetime import UTC, datetime, timedelta
from operator import itemgetter

from sentinel.config.alarms import Alarms
from sentinel.store.alerts import Alerts
from sentinel.store.complaint import Complaint
from sentinel.store.database import cause_of

log = logging.getLogger(__name__)

_LONGEST_SLEEP_S = 10.0
"""Bounds the delay when the machine's clock is set forward."""
_AFTER_TROUBLE_S = 2.0
_FINISH_S = 10.0


class Escalator:
    """Its deadlines come from the database, so a restart neither drops nor repeats a deadline."""

    def __init__(self, alerts: Alerts, settings: Alarms) -> None:
        self._alerts = alerts
        self._patience = timedelta(seconds=settings.escalate_after)
        self._deadlines_s: dict[str, float] = {}
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="escalator", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._alerts.changes.announce()
        self._thread.join(_FINISH_S)

    def _run(self) -> None:
        changes = self._alerts.changes
        complaint = Complaint(log, "Escalation is held up: %s. Retrying.")
        while True:
            # Read first, so that a commit or a close during the round cuts the wait short.
            revision = changes.revision
            if self._closed.is_set():
                return
            try:
                changes.wait(revision, self._escalate_next())
                complaint.withdraw()
            except Exception as error:
                complaint.make(cause_of(error))
                self._closed.wait(_AFTER_TROUBLE_S)

    def _escalate_next(self) -> float:
        """Returns the seconds until there is more to do."""
        now, now_s = datetime.now(UTC), time.monotonic()
        # A deadline can only come closer, so setting the clock back postpones none.
        self._deadlines_s = {
            alert_id: min(
                self._deadlines_s.get(alert_id, math.inf),
                now_s + (min(raised_at, now) + self._patience - now).total_seconds(),
            )
            for alert_id, raised_at in self._alerts.yet_to_escalate().items()
        }
        for alert_id, deadline_s in sorted(self._deadlines_s.items(), key=itemgetter(1)):
            if deadline_s > now_s:
                return min(deadline_s - now_s, _LONGEST_SLEEP_S)
            if not self._closed.is_set() and self._alerts.escalate(alert_id):
                log.warning("Nobody has acknowledged alert %s.", alert_id)
        return _LONGEST_SLEEP_S
