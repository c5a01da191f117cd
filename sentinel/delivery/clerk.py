"""Does the couriers' reading and writing, so that none of them ever waits for the database."""

import logging
import threading

from sentinel.store.complaint import Complaint
from sentinel.store.database import cause_of
from sentinel.store.outbox import Outbox

log = logging.getLogger(__name__)

_LONGEST_SLEEP_S = 60.0
_AFTER_TROUBLE_S = 0.5
_FINISH_S = 5.0
_SAVED_AT_ONCE = 25
"""A person's alert may have to wait for one such transaction."""


class Clerk:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._complaint = Complaint(log, "The delivery log is falling behind: %s. Retrying.")
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="outbox clerk", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._outbox.changes.announce()
        self._thread.join(_FINISH_S)

    def _run(self) -> None:
        changes = self._outbox.changes
        while True:
            revision, is_last_round = changes.revision, self._closed.is_set()
            caught_up = self._catch_up(None if is_last_round else _SAVED_AT_ONCE)
            if is_last_round:
                return
            if caught_up:
                changes.wait(revision, _LONGEST_SLEEP_S)
            else:
                self._closed.wait(_AFTER_TROUBLE_S)

    def _catch_up(self, most: int | None) -> bool:
        try:
            self._outbox.load()
            self._outbox.save(most)
        except Exception as error:
            self._complaint.make(cause_of(error))
            return False
        self._complaint.withdraw()
        return True
