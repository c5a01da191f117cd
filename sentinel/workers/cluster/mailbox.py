"""Holds an actor's reports until the server says that it has them."""

import itertools
import threading
import time
import uuid
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from sentinel.store.reach import HandSizes
from sentinel.store.records import ClipPart, CommandReport, PossibleSighting, Preview, Sighting
from sentinel.workers.messages import Heartbeat, LogLine, Report
from sentinel.workers.uplink import Uplink

_WAIT_S, _WAIT_WITH_PREVIEWS_S = 0.25, 0.1
"""How long routine reports gather. Each collection costs the server one call."""
_MOST_AT_ONCE = 32
_MOST_KEPT = 1024
_DISPENSABLE = (ClipPart, HandSizes, LogLine, PossibleSighting)
"""Dropped when so many reports wait, so that memory lasts."""


@dataclass(frozen=True, slots=True)
class Receipt:
    life: str = ""
    """Tells an actor from the one that Ray starts in its place."""
    count: int = 0
    """How many of that life's kept reports have been collected."""


@dataclass(frozen=True, slots=True)
class Bundle:
    reports: tuple[Report, ...]
    receipt: Receipt
    """To be shown at the next collection. Without it the same findings come again."""
    is_last: bool
    asked_at_s: float
    """When the call arrived, on this machine's monotonic clock."""
    held_s: float
    sent_at: float
    """On this machine's clock of the time of day."""


class Mailbox(Uplink):
    def __init__(self) -> None:
        super().__init__()
        self._life = uuid.uuid4().hex
        self._collected = 0
        self._kept: deque[Report] = deque()
        self._latest: dict[Hashable, Report] = {}
        self._is_closed = False
        self._changed = threading.Condition()

    def send(self, report: Report) -> None:
        with self._changed:
            if topic := _passing_topic(report):
                self._latest[topic] = report
            elif len(self._kept) < _MOST_KEPT or not isinstance(report, _DISPENSABLE):
                self._kept.append(report)
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def collect(self, receipt: Receipt, least_wait_s: float = 0.0) -> Bundle:
        """Waits a moment, unless an alert or a command comes."""
        asked_at_s = time.monotonic()
        with self._changed:
            while receipt.life == self._life and self._collected < receipt.count:
                self._kept.popleft()
                self._collected += 1
            wait_s = _WAIT_WITH_PREVIEWS_S if self.previews_wanted else _WAIT_S
            self._changed.wait_for(self._is_due, max(wait_s, least_wait_s))
            kept = tuple(itertools.islice(self._kept, _MOST_AT_ONCE))
            latest, self._latest = self._latest, {}
            return Bundle(
                reports=(*kept, *latest.values()),
                receipt=Receipt(self._life, self._collected + len(kept)),
                is_last=self._is_closed and len(kept) == len(self._kept),
                asked_at_s=asked_at_s,
                held_s=time.monotonic() - asked_at_s,
                sent_at=time.time(),
            )

    def _is_due(self) -> bool:
        if self._is_closed or len(self._kept) >= _MOST_AT_ONCE:
            return True
        return any(isinstance(report, Sighting | CommandReport) for report in self._kept)


def _passing_topic(report: Report) -> Hashable:
    """Of the reports on one such topic only the latest matters, and even that may be lost."""
    match report:
        case Heartbeat():
            return Heartbeat
        case Preview() | CommandReport(news=()):
            return type(report).__name__, report.camera_id
    return None
