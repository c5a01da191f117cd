"""Camera workers as child processes of the server."""

import multiprocessing
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from sentinel.config.site import Config
from sentinel.cores import usable_cores
from sentinel.store.board import Board
from sentinel.store.records import Finding, Machine
from sentinel.workers.entry import EXIT_GRACE_S, run_worker
from sentinel.workers.messages import Orders, Stop
from sentinel.workers.pressure import Pressure
from sentinel.workers.spawning import spawn
from sentinel.workers.worker import THIS_MACHINE, Worker

Entry = Callable[[Connection, Config, Pressure], None]

_ORDINARY_STATUSES = (0, 1, -9, -15)
"""It stopped, gave up, was killed (as for want of memory), or was told to terminate."""


class LocalHosts:
    is_local = True

    def __init__(
        self,
        config: Config,
        board: Board,
        on_finding: Callable[[Finding], None],
        entry: Entry = run_worker,
    ) -> None:
        self._board = board
        self._on_finding = on_finding
        self._entry = entry
        self._arguments = config, Pressure()
        self._machine = Machine(THIS_MACHINE, socket.gethostname(), "", True, usable_cores())

    def launch(self, cameras: int) -> Worker:
        return WorkerProcess(self._board, self._on_finding, self._entry, self._arguments)

    def machines(self) -> list[Machine]:
        return [self._machine]

    def close(self) -> None:
        """Its workers are ended by their keepers, and it holds nothing else."""


class WorkerProcess(Worker):
    def __init__(
        self,
        board: Board,
        on_finding: Callable[[Finding], None],
        entry: Entry,
        arguments: tuple[Config, Pressure],
    ) -> None:
        super().__init__(board, on_finding)
        self._orders: Orders | None = None
        self._connection, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = spawn(entry, far_end, *arguments)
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
        self._send(Stop())
        self._process.join(EXIT_GRACE_S + 1)
        self._process.kill()
        self._process.join()
        # Alerts that it had already sent are still in the pipe.
        self._listener.join(EXIT_GRACE_S)
        self._connection.close()
        status = self._process.exitcode
        self._process.close()
        self.crashed = self.ready and status not in _ORDINARY_STATUSES
        return self.failure or f"A camera worker ended unexpectedly, with status {status}."

    def _send(self, message: Orders | Stop) -> None:
        with suppress(ConnectionError):
            self._connection.send(message)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self.hear(self._connection.recv())
