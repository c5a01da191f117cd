"""Keeps one worker process running for a group of cameras, and replaces it if it dies or hangs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.board import Board
from sentinel.store.records import CameraStatus, Finding
from sentinel.workers.messages import Orders
from sentinel.workers.pressure import Pressure
from sentinel.workers.process import WorkerProcess

log = logging.getLogger(__name__)

TICK_S = 0.1
SILENT_AFTER_S = 15.0
_LONGEST_RELOAD_S = 300.0
_FIRST_RESTART_S = 0.5
_LONGEST_RESTART_S = 30.0
_STEADY_AFTER_S = 30.0


class Keeper:
    """`to_watch` gives the settings of those among its cameras that should be connected now."""

    def __init__(
        self,
        config: Config,
        board: Board,
        on_finding: Callable[[Finding], None],
        to_watch: Callable[[frozenset[str]], tuple[Camera, ...]],
        pressure: Pressure,
    ) -> None:
        self.camera_ids: frozenset[str] = frozenset()
        self.takes_more = True
        self._config = config
        self._board = board
        self._on_finding = on_finding
        self._to_watch = to_watch
        self._pressure = pressure
        self._suspects: frozenset[str] = frozenset()
        self._successor: WorkerProcess | None = None
        self._started: Future[None] = Future()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="worker keeper")

    def start(self, camera_ids: Iterable[str], *, is_awaited: bool) -> None:
        """If it `is_awaited`, a first worker that fails is an error and is not replaced."""
        self.camera_ids = frozenset(camera_ids)
        if not is_awaited:
            self._started.set_result(None)
        self._thread.start()

    def wait_until_started(self) -> None:
        self._started.result()

    def stop(self) -> None:
        self.takes_more = False
        self._stopping.set()

    def join(self) -> None:
        self._thread.join()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def has_room(self) -> bool:
        return self.takes_more and len(self.camera_ids) < self._config.workers.cameras_per_process

    def take_suspects(self) -> frozenset[str]:
        """The cameras that the rest would be safer without."""
        suspects, self._suspects = self._suspects & self.camera_ids, frozenset()
        return suspects

    def _run(self) -> None:
        try:
            self._keep()
        finally:
            if self._successor:
                self._successor.end()

    def _keep(self) -> None:
        delay_s = _FIRST_RESTART_S
        while True:
            began_s = time.monotonic()
            reason = self._run_worker()
            if not self._started.done():
                self._started.set_exception(SentinelError(reason))
                return
            if self._successor and self._successor.ready and not self._stopping.is_set():
                log.warning("Replaced a camera worker, to end a thread that had hung.")
                continue
            # A service manager signals every process at once, and a worker may go first.
            if self._stopping.wait(TICK_S):
                return
            if time.monotonic() - began_s > _STEADY_AFTER_S:
                delay_s = _FIRST_RESTART_S
            log.error("%s Restarting it in %g s.", reason, delay_s)
            status = CameraStatus.lost(f"Its worker is restarting. {reason}")
            for camera_id in self.camera_ids:
                self._board.set_status(camera_id, status)
            if self._stopping.wait(delay_s):
                return
            delay_s = min(2 * delay_s, _LONGEST_RESTART_S)

    def _run_worker(self) -> str:
        """Returns why the worker ended."""
        try:
            worker, self._successor = self._successor or self._spawn(), None
        except OSError as error:
            return f"Cannot start a camera worker: {error.strerror}. Free some memory."
        cameras: tuple[Camera, ...] = ()
        changed_s = worker.heard_at_s = time.monotonic()
        while worker.alive and not self._stopping.wait(TICK_S):
            if self._successor and (self._successor.ready or not self._successor.alive):
                break
            if worker.ready and not self._started.done():
                self._started.set_result(None)
            # The first start has no limit: it may be downloading models over a slow line.
            limit_s = SILENT_AFTER_S if worker.ready else _LONGEST_RELOAD_S
            if self._started.done() and time.monotonic() - worker.heard_at_s > limit_s:
                worker.end()
                return f"A camera worker has not answered for {limit_s:g} s."
            before, cameras = cameras, self._to_watch(self.camera_ids)
            if cameras != before or not worker.ready:
                changed_s = time.monotonic()
            if worker.hung and not self._successor:
                self._prepare_successor(worker.hung)
            previews = self._board.previewed(self.camera_ids)
            worker.order(Orders(cameras, previews, self._board.rounds))
        reason = worker.end()
        if worker.ready and worker.crashed and time.monotonic() - changed_s < _STEADY_AFTER_S:
            self._split(cameras)
        return reason

    def _spawn(self) -> WorkerProcess:
        return WorkerProcess(self._config, self._board, self._on_finding, self._pressure)

    def _prepare_successor(self, hung: frozenset[str]) -> None:
        """Only a process can be killed. This one goes on watching while the next loads models."""
        if hung < self.camera_ids:
            self._suspects |= hung
        # It is tried again at the next tick.
        with suppress(OSError):
            self._successor = self._spawn()

    def _split(self, cameras: tuple[Camera, ...]) -> None:
        """A crash does not say which stream caused it. Halving each time leaves that one alone."""
        self.takes_more = False
        self._suspects = frozenset(camera.id for camera in cameras[(len(cameras) + 1) // 2 :])
