"""Keeps one worker running for a group of cameras, and replaces it if it dies or hangs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.store.board import Board
from sentinel.store.records import CameraStatus
from sentinel.workers.messages import Orders
from sentinel.workers.worker import Hosts, Worker

log = logging.getLogger(__name__)

TICK_S = 0.1
SILENT_AFTER_S = 15.0
_TICK_PER_CAMERA_S, _LONGEST_TICK_S = 0.0005, 1.0
_LONGEST_RELOAD_S = 300.0
_FIRST_RESTART_S = 0.5
_LONGEST_RESTART_S = 30.0
_STEADY_AFTER_S = 30.0


class Keeper:
    """`to_watch` gives the settings of those among its cameras that should be connected now."""

    def __init__(
        self,
        hosts: Hosts,
        board: Board,
        to_watch: Callable[[Iterable[str]], tuple[Camera, ...]],
        most_cameras: int,
    ) -> None:
        self.camera_ids: tuple[str, ...] = ()
        self.takes_more = True
        self.worker: Worker | None = None
        self._hosts = hosts
        self._board = board
        self._to_watch = to_watch
        self._most_cameras = most_cameras
        self._suspects: frozenset[str] = frozenset()
        self._successor: Worker | None = None
        self._started: Future[None] = Future()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="worker keeper")

    def start(self, camera_ids: Iterable[str], *, is_awaited: bool) -> None:
        """If it `is_awaited`, a first worker that fails is an error and is not replaced."""
        self.camera_ids = tuple(camera_ids)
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
        return self.takes_more and len(self.camera_ids) < self._most_cameras

    def take_suspects(self) -> list[str]:
        """The cameras that the rest would be safer without."""
        suspects, self._suspects = self._suspects, frozenset()
        return [key for key in self.camera_ids if key in suspects]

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
            reason, self.worker = self._run_worker(), None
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
            self._show_lost(f"Its worker is restarting. {reason}")
            if self._stopping.wait(delay_s):
                return
            delay_s = min(2 * delay_s, _LONGEST_RESTART_S)

    def _run_worker(self) -> str:
        """Returns why the worker ended."""
        try:
            worker, self._successor = self._successor or self._launch(), None
        except OSError as error:
            return f"Cannot start a camera worker: {error.strerror}. Free some memory."
        self.worker = worker
        cameras: tuple[Camera, ...] = ()
        changed_s = worker.heard_at_s = time.monotonic()
        while worker.alive and not self._stopping.wait(self._tick_s()):
            if self._successor and (self._successor.ready or not self._successor.alive):
                break
            # Ray restarts an actor by itself. That stands, unless a camera is to be suspected.
            if worker.crashed:
                if time.monotonic() - changed_s < _STEADY_AFTER_S:
                    break
                worker.crashed = False
            if worker.ready and not self._started.done():
                self._started.set_result(None)
            if absence := worker.absence():
                self._show_lost(absence)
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
            worker.order(self._orders_for(cameras))
        reason = worker.end()
        if worker.crashed and time.monotonic() - changed_s < _STEADY_AFTER_S:
            self._split(cameras)
        return reason

    def _tick_s(self) -> float:
        """Each thread that wakes takes the interpreter away from whichever carries an alert."""
        return max(TICK_S, min(_TICK_PER_CAMERA_S * len(self._board.cameras), _LONGEST_TICK_S))

    def _launch(self) -> Worker:
        return self._hosts.launch(self._most_cameras if self.takes_more else len(self.camera_ids))

    def _orders_for(self, cameras: tuple[Camera, ...]) -> Orders:
        ids, rounds = self.camera_ids, self._board.rounds
        own_rounds = {key: rounds[key] for key in ids if key in rounds}
        return Orders(cameras, self._board.previewed(ids), own_rounds)

    def _show_lost(self, cause: str) -> None:
        status = CameraStatus.lost(cause)
        for camera_id in self.camera_ids:
            self._board.set_status(camera_id, status)

    def _prepare_successor(self, hung: frozenset[str]) -> None:
        """Only a process can be killed. This one goes on watching while the next loads models."""
        if hung < set(self.camera_ids):
            self._suspects |= hung
        # It is tried again at the next tick.
        with suppress(OSError):
            self._successor = self._launch()

    def _split(self, cameras: tuple[Camera, ...]) -> None:
        """A crash does not say which stream caused it. Halving each time leaves that one alone."""
        self.takes_more = False
        self._suspects = frozenset(camera.id for camera in cameras[(len(cameras) + 1) // 2 :])
