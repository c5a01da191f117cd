"""Keeps the server connected to the cluster, and knows which machines Ray counts as alive."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import RayError

from sentinel.errors import SentinelError
from sentinel.store.records import Machine
from sentinel.workers.cluster.connection import connect

log = logging.getLogger(__name__)

LOST_AFTER_S = 20.0
_EVERY_S = 1.0
_RETRY_S = 3.0


class Roll:
    def __init__(self, address: str, at_each_look: Callable[[], None]) -> None:
        self.connected = threading.Event()
        self.problem: str | None = None
        """Why it has not connected yet. It keeps trying, so that the dashboard can say so."""
        self._address = address
        self._at_each_look = at_each_look
        self._machines: dict[str, Machine] = {}
        self._own_id = ""
        self._read_at_s = time.monotonic()
        self._closing = threading.Event()
        threading.Thread(target=self._run, name="cluster", daemon=True).start()

    @property
    def is_cut_off(self) -> bool:
        """The head is gone, or has dropped this machine. Ray offers a driver no way back."""
        is_stale = time.monotonic() - self._read_at_s > LOST_AFTER_S
        return self.connected.is_set() and (is_stale or self.has_lost(self._own_id))

    def machines(self) -> list[Machine]:
        """Ray lists every membership that a machine has had. This gives one for each."""
        known = self._machines.values()
        lost = {(each.name, each.address): each for each in known if not each.is_alive}
        alive = [each for each in known if each.is_alive]
        for machine in alive:
            lost.pop((machine.name, machine.address), None)
        return sorted([*alive, *lost.values()], key=lambda machine: machine.name)

    def name_of(self, machine_id: str) -> str:
        machine = self._machines.get(machine_id)
        return machine.name if machine else "a new machine"

    def has_lost(self, machine_id: str) -> bool:
        machine = self._machines.get(machine_id)
        return machine is not None and not machine.is_alive

    def refresh(self) -> None:
        with suppress(RayError, ConnectionError):
            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            self._machines = {node["NodeID"]: _machine(node) for node in nodes}
            self._read_at_s = time.monotonic()

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                connect(self._address)
                self._follow()
            except SentinelError as error:
                if str(error) != self.problem:
                    log.error("%s Sentinel keeps trying.", error)
                self.problem = str(error)
                self._closing.wait(_RETRY_S)

    def _follow(self) -> None:
        log.info('Connected to the cluster at "%s".', self._address)
        self._own_id = ray.get_runtime_context().get_node_id()
        self._read_at_s, self.problem = time.monotonic(), None
        self.refresh()
        self.connected.set()
        before: dict[str, Machine] = {}
        while not self._closing.wait(_EVERY_S):
            for machine in before.values():
                if machine.is_alive and self.has_lost(machine.id):
                    log.error('The machine "%s" has left the cluster.', machine.name)
            before = self._machines
            self.refresh()
            self._at_each_look()


def _machine(node: dict[str, Any]) -> Machine:
    cores = node["Resources"].get("CPU", 0.0)
    return Machine(
        node["NodeID"], node["NodeName"], node["NodeManagerAddress"], node["Alive"], cores
    )
