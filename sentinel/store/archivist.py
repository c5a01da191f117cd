"""Stores clips and possible signals on threads of their own, so that no alert waits for them."""

import logging
import queue
import threading

from sentinel.store.complaint import Complaint
from sentinel.store.database import cause_of
from sentinel.store.evidence import Evidence
from sentinel.store.records import ClipPart, PossibleSighting
from sentinel.store.reviews import Reviews
from sentinel.store.spool import PossibleSpool
from sentinel.store.writer import Writer

log = logging.getLogger(__name__)

_MOST_WAITING = 1024
_LAST_CHANCE_S = 10.0


class Archivist:
    def __init__(self, evidence: Evidence, reviews: Reviews) -> None:
        self._evidence = evidence
        self._signals = Writer(reviews.add, PossibleSpool(evidence.folder))
        self._waiting: queue.SimpleQueue[ClipPart | None] = queue.SimpleQueue()
        self._complaint = Complaint(log, "Cannot store a clip: %s.")
        self._thread = threading.Thread(target=self._run, name="archivist", daemon=True)
        self._thread.start()

    def submit(self, finding: PossibleSighting | ClipPart) -> None:
        if isinstance(finding, PossibleSighting):
            self._signals.submit(finding)
        elif self._waiting.qsize() < _MOST_WAITING:
            self._waiting.put(finding)
        else:
            self._complaint.make("the disk or the database is not keeping up")

    def close(self) -> None:
        self._waiting.put(None)
        self._signals.close()
        self._thread.join(_LAST_CHANCE_S)

    def _run(self) -> None:
        while part := self._waiting.get():
            try:
                self._evidence.add(part)
                self._complaint.withdraw()
            # The next part may fare better.
            except Exception as error:
                self._complaint.make(cause_of(error))
