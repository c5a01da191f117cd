"""Writes sightings in order, on a thread of its own, and retries until each is stored."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Generic

from sentinel.store.database import cause_of
from sentinel.store.spool import Seen, SpoolOf

log = logging.getLogger(__name__)

_RETRY_S = 0.5
_LAST_CHANCE_S = 10.0


class Writer(Generic[Seen]):
    """What the database refuses goes to the spool at once, so that not even a crash loses it."""

    def __init__(self, store: Callable[[Seen], None], spool: SpoolOf[Seen]) -> None:
        """`store` may be given one sighting twice."""
        self._store: Callable[[Seen], None] = store
        self._spool: SpoolOf[Seen] = spool
        self._waiting: deque[Seen] = deque(spool.read())
        self._spooled = {seen.id for seen in self._waiting}
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._failure: str | None = None
        self._thread = threading.Thread(target=self._run, name=f"{spool.noun} writer", daemon=True)
        self._thread.start()

    def submit(self, seen: Seen) -> None:
        with self._changed:
            self._waiting.append(seen)
            self._changed.notify_all()

    def unstored(self) -> list[Seen]:
        """The sightings that the database is refusing."""
        with self._changed:
            return list(self._waiting) if self._failure else []

    def close(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting, _LAST_CHANCE_S)
            self._closed.set()
            self._changed.notify_all()
            for seen in self._waiting:
                log.error("The %s of %s is not stored yet.", self._spool.noun, seen.seen_at)
                self._spool.keep(seen)
        self._thread.join(_LAST_CHANCE_S)

    def _run(self) -> None:
        while seen := self._next():
            try:
                self._store(seen)
            # Whatever went wrong, giving up would abandon someone.
            except Exception as error:
                self._note_failure(cause_of(error))
                self._closed.wait(_RETRY_S)
                continue
            with self._changed:
                self._spool.discard(seen)
                self._spooled.discard(seen.id)
                self._failure = None
                self._waiting.popleft()
                self._changed.notify_all()

    def _next(self) -> Seen | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
            return None if self._closed.is_set() else self._waiting[0]

    def _note_failure(self, cause: str) -> None:
        if cause != self._failure:
            log.error("Cannot store the latest %s: %s. Retrying.", self._spool.noun, cause)
        self._failure = cause
        for seen in self.unstored():
            if seen.id not in self._spooled:
                self._spooled.add(seen.id)
                self._spool.keep(seen)
