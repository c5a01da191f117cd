"""The alert queue as pages are sent it. A change wakes every page, and one reading serves all."""

import math
import threading
import time
from dataclasses import dataclass

from sentinel.server.api.alerts import AlertOut
from sentinel.store.alerts import Alerts

_APART_PER_CAMERA_S, _MOST_APART_S = 0.00025, 0.25


@dataclass(frozen=True, slots=True)
class Listing:
    revision: str
    alerts: list[AlertOut]
    unlisted: int


class Lister:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: Listing | None = None
        self._read_at_s = -math.inf

    def let_changes_gather(self, revision: str, cameras: int) -> None:
        """Answering every page for each alert of a burst would hold up the rest of the burst."""
        if self._latest and self._latest.revision != revision:
            apart_s = min(_APART_PER_CAMERA_S * cameras, _MOST_APART_S)
            time.sleep(max(self._read_at_s + apart_s - time.monotonic(), 0))

    def read(self, alerts: Alerts, revision: str, *, afresh: bool) -> Listing:
        """At least as new as `revision`."""
        with self._lock:
            if afresh or not self._latest or self._latest.revision != revision:
                self._read_at_s, queue = time.monotonic(), alerts.queue()
                self._latest = Listing(revision, [*map(AlertOut.of, queue.alerts)], queue.unlisted)
            return self._latest
