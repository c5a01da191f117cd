"""The server's handle on one worker process."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.reach import HandSizes
from sentinel.store.records import DetectorStatus, Finding, Preview
from sentinel.workers.entry import EXIT_GRACE_S, run_worker
from sentinel.workers.messages import Failure, Heartbeat, LogLine, Orders, Report, Stop
from sentinel.workers.pressure import Pressure
from sentinel.workers.spawning import spawn

log = logging.getLogger(__name__)

_ORDINARY_STATUSES = (0, 1, -9, -15)
"""It stopped, gave up, was killed (as for want of memory), or was told to terminate."""


class WorkerProcess:
    def __init__(
        self,
        config: Config,
        board: Board,
        on_finding: Callable[[Finding], None],
        pressure: Pressure,
    ) -> None:
        self._board = board
        self._on_finding = on_finding
        self._orders: Orders | None = None
        self.failure: str | None = None
        self.ready = False
        self.hung: frozenset[str] = frozenset()
        self.crashed = False
        """It ended by a fault in native code, such as a decoder's. Known after `end`."""
        self.heard_at_s = time.monotonic()
        self._connection, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = spawn(run_worker, far_end, config, pressure)
        self._listener = threading.Thread(target=self._listen, name="worker reports", daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._listener.is_alive()

    def order(self, orders: Orders) -> None:
        if orders != self._orders:
            self._orders = orders
            self._send(orders)

    def end(self) -> str:
        """Stops the process, by force if need be, and returns why it had ended if it had."""
        self._send(Stop())
        self._process.join(EXIT_GRACE_S + 1)
        self._process.kill()
        self._process.join()
        # Alerts that it had already sent are still in the pipe.
        self._listener.join(EXIT_GRACE_S)
        self._connection.close()
        status = self._process.exitcode
        self._process.close()
        self.crashed = status not in _ORDINARY_STATUSES
        return self.failure or f"A camera worker ended unexpectedly, with status {status}."

    def _send(self, message: Orders | Stop) -> None:
        with suppress(ConnectionError):
            self._connection.send(message)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                report = self._connection.recv()
                self.heard_at_s = time.monotonic()
                self._handle(report)

    def _handle(self, report: Report) -> None:
        match report:
            case HandSizes():
                self._board.add_hand_sizes(report)
            case Preview():
                self._board.set_preview(report)
            case Heartbeat(statuses, hung, loads):
                self.hung = hung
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
