"""Who is signalling, from memory, for when the database cannot say."""

import threading
from datetime import datetime, timedelta

from sentinel.store.records import Sighting
from sentinel.store.tables.alerts import StoredAlert

LONGEST_PAUSE = timedelta(minutes=1)
"""A signal after a longer one is news: help has not come, or the track is now someone else's."""

_MOST_REMEMBERED = 1000


class Signallers:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_seen_at: dict[tuple[str, str, int, str, bool], datetime] = {}

    def note(self, sighting: Sighting) -> bool:
        """Whether it raises an alert, rather than extending one."""
        gesture = sighting.alert.gesture
        who = sighting.camera_id, sighting.run, gesture.track, gesture.name, sighting.trial
        with self._lock:
            last = self._last_seen_at.pop(who, None)
            self._last_seen_at[who] = max(last or sighting.seen_at, sighting.seen_at)
            if len(self._last_seen_at) > _MOST_REMEMBERED:
                del self._last_seen_at[next(iter(self._last_seen_at))]
        return last is None or sighting.started_at - last > LONGEST_PAUSE

    def forget(self, resolved: StoredAlert) -> None:
        who = resolved.camera_id, resolved.run, resolved.track, resolved.gesture, resolved.trial
        with self._lock:
            if who in self._last_seen_at and self._last_seen_at[who] <= resolved.last_seen_at:
                del self._last_seen_at[who]
