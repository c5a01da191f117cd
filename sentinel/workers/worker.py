"""The server's handle on a camera worker, whether it is a process here or an actor elsewhere."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from sentinel.store.board import Board
from sentinel.store.reach import HandSizes
from sentinel.store.records import DetectorStatus, Finding, Machine, Preview
from sentinel.workers.messages import Failure, Heartbeat, LogLine, Orders, Report

log = logging.getLogger(__name__)

THIS_MACHINE = "local"


class Worker(ABC):
    def __init__(self, board: Board, on_finding: Callable[[Finding], None]) -> None:
        self._board = board
        self._on_finding = on_finding
        self.failure: str | None = None
        self.ready = False
        self.hung: frozenset[str] = frozenset()
        self.crashed = False
        """It had its models, and ended by a fault in native code, such as a decoder's."""
        self.heard_at_s = time.monotonic()
        self.machine_id: str | None = THIS_MACHINE
        self.cores_used = 0.0
        self.cores_reserved = 0.0
        self.clock_ahead_s = 0.0
        """How far its machine's time of day is ahead of the server's."""

    @property
    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def order(self, orders: Orders) -> None:
        """Called at every tick, so it must not block."""

    @abstractmethod
    def end(self) -> str:
        """Stops it, by force if need be, and returns why it had ended if it had."""

    def absence(self) -> str | None:
        """Why its cameras count as unwatched, although it is not given up. Asked at every tick."""
        return None

    def hear(self, report: Report) -> None:
        self.heard_at_s = time.monotonic()
        match report:
            case HandSizes():
                self._board.add_hand_sizes(report)
            case Preview():
                self._board.set_preview(report)
            case Heartbeat(statuses, hung, loads, cores_used):
                self.hung, self.cores_used = hung, cores_used
                self._board.set_loads(loads)
                for camera_id, status in statuses.items():
                    self._board.set_status(camera_id, status)
            case DetectorStatus():
                if report != self._board.detector:
                    level = logging.WARNING if report.notice else logging.INFO
                    log.log(level, report.notice or f"Detector: {report.name}.")
                self._board.detector = report
                self.ready = True
            case Failure(reason):
                self.failure = reason
            case LogLine(logger, level, text):
                logging.getLogger(logger).log(level, text)
            case _:
                self._on_finding(report)


class Hosts(Protocol):
    """Where workers run."""

    is_local: bool
    """If so, the server's start waits for the first workers, and fails with them."""

    def launch(self, cameras: int) -> Worker:
        """A worker for up to so many cameras. It returns at once."""

    def machines(self) -> list[Machine]:
        """As yet without what the workers add. It must not block."""

    def close(self) -> None: ...
