"""The alert queue as pages are sent it. A change wakes every page, and one reading serves all."""

import threading
from dataclasses import dataclass

from sentinel.server.api.alerts import AlertOut
from sentinel.store.alerts import Alerts


@dataclass(frozen=True, slots=True)
class Listing:
    revision: str
    alerts: list[AlertOut]
    unlisted: int


class Lister:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: Listing | None = None

    def read(self, alerts: Alerts, revision: str, *, afresh: bool) -> Listing:
        """At least as new as `revision`."""
        with self._lock:
            if afresh or not self._latest or self._latest.revision != revision:
                queue = alerts.queue()
                self._latest = Listing(revision, [*map(AlertOut.of, queue.alerts)], queue.unlisted)
            return self._latest
