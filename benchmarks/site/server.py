"""The server as `serve` assembles it, but for workers that are sockets to the fleet."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Client
from pathlib import Path

from sentinel.cli.service import running
from sentinel.config.loading import load_config
from sentinel.store.board import Board
from sentinel.store.records import Finding, Machine
from sentinel.workers.messages import Orders
from sentinel.workers.worker import THIS_MACHINE, Worker


@dataclass(frozen=True, slots=True)
class Opening:
    address: str
    entry_path: str
    token: str
    config_s: float
    start_s: float


class SiteServer:
    def __init__(self, config_path: Path, fleet_address: str) -> None:
        logging.basicConfig(filename=config_path.with_name("server.log"))
        logging.getLogger("sentinel").setLevel(logging.INFO)
        began_s, self._stack = time.monotonic(), ExitStack()
        config = load_config(config_path)
        config_s = time.monotonic() - began_s
        folder = config_path.with_name("data")
        service = self._stack.enter_context(running(config, folder, lambda _: None))
        site = service.site
        service.supervisor.hosts = _FleetHosts(fleet_address, site.board, site.recorder.submit)
        service.supervisor.start()
        while any(status.state == "connecting" for _, status in site.board.standing()):
            time.sleep(0.05)
        start_s = time.monotonic() - began_s
        user = site.users.add("admin", secrets.token_urlsafe(), "admin")
        entry_path, (_, token) = (
            site.invitations.to_enter_as(user),
            site.tokens.add("rig", "admin", user.id),
        )
        self._opening = Opening(service.address, entry_path, token, config_s, start_s)

    def opening(self) -> Opening:
        return self._opening

    def close(self) -> None:
        self._stack.close()


class _FleetHosts:
    is_local = False

    def __init__(self, address: str, board: Board, on_finding: Callable[[Finding], None]) -> None:
        self._arguments = address, board, on_finding

    def launch(self, cameras: int) -> Worker:
        return _FleetWorker(*self._arguments)

    def machines(self) -> list[Machine]:
        return [Machine(THIS_MACHINE, "simulated", "", True, 1)]

    def close(self) -> None:
        """Its workers are ended by their keepers."""


class _FleetWorker(Worker):
    def __init__(self, address: str, board: Board, on_finding: Callable[[Finding], None]) -> None:
        super().__init__(board, on_finding)
        self._orders: Orders | None = None
        self._connection = Client(address)
        self._listener = threading.Thread(target=self._listen, name="worker reports", daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._listener.is_alive()

    def order(self, orders: Orders) -> None:
        if orders != self._orders:
            self._orders = orders
            self._connection.send(orders)

    def end(self) -> str:
        with socket.socket(fileno=os.dup(self._connection.fileno())) as own:
            own.shutdown(socket.SHUT_RDWR)
        self._listener.join()
        self._connection.close()
        return "A simulated worker was ended."

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self.hear(self._connection.recv())
