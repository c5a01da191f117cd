"""The events that are not stored yet. They outlast a restart if the data folder takes them."""

import logging
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sentinel.store.atomic import replacing
from sentinel.store.system.records import Event, Subject

log = logging.getLogger(__name__)

_LONGEST = 20_000
"""Each camera of a site that goes dark makes an event, and another when it is back."""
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

    def remove(self, stored: Iterable[Event]) -> None:
        gone = set(map(id, stored))
        with self._lock:
            self.events = tuple(event for event in self.events if id(event) not in gone)

    def save(self) -> None:
        if (events := self.events) == self._saved:
            return
        # A disk that refuses it has a system alert of its own, and the next call tries again.
        with suppress(OSError):
            if events:
                with replacing(self._path) as partial:
                    partial.write_bytes(_FORMAT.dump_json(_abridged(events)))
            else:
                self._path.unlink(missing_ok=True)
            self._saved = events

    def _read(self) -> tuple[Event, ...]:
        try:
            return _restored(_FORMAT.validate_json(self._path.read_bytes()))
        except FileNotFoundError:
            return ()
        except OSError, ValidationError:
            log.error('Cannot read the system alerts in "%s". Delete it.', self._path)
            return ()


def _abridged(events: Sequence[Event]) -> tuple[Event, ...]:
    """Each of a thousand lost cameras' events would list all thousand. Only the last needs to."""
    last = {event.alert.id: event for event in events}
    return tuple(
        _with_subjects(event, ()) if event.camera and event is not last[event.alert.id] else event
        for event in events
    )


def _restored(events: Sequence[Event]) -> tuple[Event, ...]:
    last = {event.alert.id: event.alert.subjects for event in events}
    return tuple(
        _with_subjects(each, each.alert.subjects or last[each.alert.id]) for each in events
    )


def _with_subjects(event: Event, subjects: tuple[Subject, ...]) -> Event:
    return replace(event, alert=replace(event.alert, subjects=subjects))
