"""Shares the cameras among worker processes, and replaces any that dies or hangs."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.board import Board
from sentinel.store.records import CameraStatus, Sighting
from sentinel.workers.messages import Orders
from sentinel.workers.process import WorkerProcess

log = logging.getLogger(__name__)

SILENT_AFTER_S = 15.0
_LONGEST_RELOAD_S = 300.0
_TICK_S = 0.1
_FIRST_RESTART_S = 0.5
_LONGEST_RESTART_S = 30.0
_STEADY_AFTER_S = 30.0


class Supervisor:
    def __init__(
        self, config: Config, board: Board, on_sighting: Callable[[Sighting], None]
    ) -> None:
        self._config = config
        self._board = board
        self._on_sighting = on_sighting
        self._opened: frozenset[str] = frozenset()
        self._closing = threading.Event()
        self._keepers: list[threading.Thread] = []

    def start(self) -> None:
        """Returns once every worker has its models, and raises if one cannot start."""
        cameras = self._config.cameras
        count = math.ceil(len(cameras) / self._config.workers.cameras_per_process)
        # One at a time, so that the first fetches the models and the rest find them.
        for index in range(count):
            started: Future[None] = Future()
            keeper = threading.Thread(
                target=self._keep, args=(cameras[index::count], started), name="supervisor"
            )
            keeper.start()
            self._keepers.append(keeper)
            started.result()
        if self._board.detector:
            name, notice = self._board.detector.name, self._board.detector.notice
            log.log(logging.WARNING if notice else logging.INFO, notice or f"Detector: {name}.")

    def open(self, camera: Camera) -> None:
        """Begins watching one of the configured cameras."""
        self._opened |= {camera.id}

    def close(self) -> None:
        self._closing.set()
        for keeper in self._keepers:
            keeper.join()

    def _keep(self, cameras: Sequence[Camera], started: Future[None]) -> None:
        delay_s = _FIRST_RESTART_S
        while True:
            began_s = time.monotonic()
            reason = self._run_worker(cameras, started)
            if not started.done():
                started.set_exception(SentinelError(reason))
                return
            # A service manager signals every process at once, and a worker may go first.
            if self._closing.wait(_TICK_S):
                return
            if time.monotonic() - began_s > _STEADY_AFTER_S:
                delay_s = _FIRST_RESTART_S
            log.error("%s Restarting it in %g s.", reason, delay_s)
            for camera in cameras:
                status = CameraStatus("offline", "Its worker is restarting. See the log.")
                self._board.set_status(camera.id, status)
            if self._closing.wait(delay_s):
                return
            delay_s = min(2 * delay_s, _LONGEST_RESTART_S)

    def _run_worker(self, cameras: Sequence[Camera], started: Future[None]) -> str:
        """Returns why the worker ended."""
        try:
            worker = WorkerProcess(self._config, cameras, self._board, self._on_sighting)
        except OSError as error:
            return f"Cannot start a camera worker: {error.strerror}. Free some memory."
        while worker.alive and not self._closing.wait(_TICK_S):
            if worker.ready and not started.done():
                started.set_result(None)
            # The first start has no limit: it may be downloading models over a slow line.
            limit_s = SILENT_AFTER_S if worker.ready else _LONGEST_RELOAD_S
            if started.done() and time.monotonic() - worker.heard_at_s > limit_s:
                worker.end()
                return f"A camera worker has not answered for {limit_s:g} s."
            worker.order(Orders(self._opened, self._board.previews_wanted))
        return worker.end()
