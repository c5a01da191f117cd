"""Repeats a piece of work on a thread of its own, whatever became of the last try."""

import logging
import threading
from collections.abc import Callable

from sentinel.store.complaint import Complaint
from sentinel.store.database import cause_of

log = logging.getLogger(__name__)

_EVERY_S = 0.15
_AFTER_TROUBLE_S = 1.0
_FINISH_S = 2.0


class Rounds:
    def __init__(self, purpose: str, work: Callable[[], None]) -> None:
        """`purpose` follows "Cannot" in the log."""
        self._complaint = Complaint(log, f"Cannot {purpose}: %s. Retrying.", logging.WARNING)
        self._work = work
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name=purpose, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_FINISH_S)

    def _run(self) -> None:
        while not self._closed.wait(_AFTER_TROUBLE_S if self._complaint.cause else _EVERY_S):
            try:
                self._work()
                self._complaint.withdraw()
            except Exception as error:
                self._complaint.make(cause_of(error))
