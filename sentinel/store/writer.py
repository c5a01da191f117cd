"""Writes sightings in order, on a thread of its own, and retries until each is stored."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from sentinel.store.database import cause_of
from sentinel.store.records import PossibleSighting, Sighting
from sentinel.store.spool import SpoolOf

log = logging.getLogger(__name__)

_RETRY_S = 0.5
_PATIENCE_S = 1.5
"""A write that takes longer counts as refused, since a locked database is slow to say so."""
_FINISH_S = 3.0
_LAST_CHANCE_S = 10.0
"""A stop waits this much longer for what the spool does not hold either."""


class Writer[Seen: (Sighting, PossibleSighting)]:
    """What the database refuses goes to the spool at once, so that not even a crash loses it."""

    def __init__(
        self,
        store: Callable[[Seen], None],
        spool: SpoolOf[Seen],
        on_refused: Callable[[Seen], None] = lambda _: None,
    ) -> None:
        """`store` may be given one sighting twice. `on_refused` gets each once, in order."""
        self._on_refused: Callable[[Seen], None] = on_refused
        self._store: Callable[[Seen], None] = store
        self._spool: SpoolOf[Seen] = spool
        self._waiting: deque[Seen] = deque(spool.read())
        self._refused: set[str] = set()
        self._spooled: set[str] = set()
        self._writing_since_s: float | None = None
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._failure: str | None = None
        self._threads = [
            threading.Thread(target=job, name=f"{spool.noun} writer", daemon=True)
            for job in (self._run, self._rescue)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, seen: Seen) -> None:
        with self._changed:
            self._waiting.append(seen)
            self._changed.notify_all()

    def unstored(self) -> list[Seen]:
        """The sightings that the database is refusing."""
        with self._changed:
            since_s = self._writing_since_s
            hangs = since_s is not None and time.monotonic() - since_s > _PATIENCE_S
            return list(self._waiting) if self._failure or hangs else []

    def close(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting, _FINISH_S)
            self._changed.wait_for(self._all_are_safe, _LAST_CHANCE_S)
            self._closed.set()
            self._changed.notify_all()
            for seen in self._waiting:
                log.error("The %s of %s is not stored yet.", self._spool.noun, seen.seen_at)
                self._spool.keep(seen)
        for thread in self._threads:
            thread.join(_LAST_CHANCE_S)

    def _all_are_safe(self) -> bool:
        return all(seen.id in self._spooled for seen in self._waiting)

    def _run(self) -> None:
        while seen := self._next():
            self._writing_since_s = time.monotonic()
            try:
                self._store(seen)
            # Whatever went wrong, giving up would abandon someone.
            except Exception as error:
                self._note_failure(cause_of(error))
                self._closed.wait(_RETRY_S)
                continue
            with self._changed:
                self._refused.discard(seen.id)
                self._spooled.discard(seen.id)
                self._spool.discard(seen)
                self._failure = self._writing_since_s = None
                self._waiting.popleft()
                self._changed.notify_all()

    def _next(self) -> Seen | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
            return None if self._closed.is_set() else self._waiting[0]

    def _note_failure(self, cause: str) -> None:
        if cause != self._failure:
            log.error("Cannot store the latest %s: %s. Retrying.", self._spool.noun, cause)
        with self._changed:
            self._failure = cause
            self._changed.notify_all()

    def _rescue(self) -> None:
        """Has a thread of its own, since the other may be stuck inside the database's driver."""
        while self._next():
            with self._changed:
                fresh = [seen for seen in self.unstored() if seen.id not in self._refused]
                self._refused.update(seen.id for seen in fresh)
                if not fresh:
                    self._changed.wait(_RETRY_S / 2)
            for seen in fresh:
                try:
                    self._on_refused(seen)
                except Exception:
                    log.exception("Cannot pass on the %s that is not stored.", self._spool.noun)
            for seen in fresh:
                self._keep(seen)

    def _keep(self, seen: Seen) -> None:
        is_kept = self._spool.keep(seen)
        with self._changed:
            # The database may have taken it meanwhile.
            if seen.id not in self._refused:
                self._spool.discard(seen)
            elif is_kept:
                self._spooled.add(seen.id)
                self._changed.notify_all()
