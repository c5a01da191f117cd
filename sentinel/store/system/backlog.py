"""The events that are not stored yet. They outlast a restart if the data folder takes them."""

import logging
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sentinel.store.atomic import replacing
from sentinel.store.system.records import Event

log = logging.getLogger(__name__)

_LONGEST = 1000
_FORMAT = TypeAdapter(tuple[Event, ...])


class Backlog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "system-backlog.json"
        self._lock = threading.Lock()
        self.events = self._saved = self._read()
        """Oldest first. It is replaced and never changed, so any thread may read it."""

    def add(self, events: Iterable[Event]) -> None:
        with self._lock:
            self.events = (*self.events, *events)[-_LONGEST:]

    def remove(self, stored: Event) -> None:
        with self._lock:
            self.events = tuple(event for event in self.events if event is not stored)

    def save(self) -> None:
        if (events := self.events) == self._saved:
            return
        # A disk that refuses it has a system alert of its own, and the next call tries again.
        with suppress(OSError):
            if events:
                with replacing(self._path) as partial:
                    partial.write_bytes(_FORMAT.dump_json(events))
            else:
                self._path.unlink(missing_ok=True)
            self._saved = events

    def _read(self) -> tuple[Event, ...]:
        try:
            return _FORMAT.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return ()
        except OSError, ValidationError:
            log.error('Cannot read the system alerts in "%s". Delete it.', self._path)
            return ()
