"""The server's handle on one worker process."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.records import DetectorStatus, Preview, Sighting
from sentinel.workers.entry import EXIT_GRACE_S, run_worker
from sentinel.workers.messages import Failure, Heartbeat, LogLine, Orders, Report, Stop
from sentinel.workers.spawning import spawn


class WorkerProcess:
    def __init__(
        self,
        config: Config,
        cameras: Sequence[Camera],
        board: Board,
        on_sighting: Callable[[Sighting], None],
    ) -> None:
        self._board = board
        self._on_sighting = on_sighting
        self._orders: Orders | None = None
        self._failure: str | None = None
        self.ready = False
        self.heard_at_s = time.monotonic()
        self._connection, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = spawn(run_worker, far_end, config, cameras)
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
        return self._failure or f"A camera worker ended unexpectedly, with status {status}."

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
            case Sighting():
                self._on_sighting(report)
            case Preview():
                self._board.set_preview(report)
            case Heartbeat(statuses):
                for camera_id, status in statuses.items():
                    self._board.set_status(camera_id, status)
            case DetectorStatus():
                self._board.detector = report
                self.ready = True
            case Failure(reason):
                self._failure = reason
            case LogLine(logger, level, text):
                logging.getLogger(logger).log(level, text)
