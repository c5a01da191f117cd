"""Asks Ray for camera actors. Where they run, and their restarts, are for Ray to decide.

Import it after `load_ray`.
"""

import atexit
import logging
import os
import signal
from collections.abc import Callable
from functools import partial

import ray

from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.records import Finding, Machine
from sentinel.workers.cluster.actor import CameraActor
from sentinel.workers.cluster.demands import needs, settings_for_actors
from sentinel.workers.cluster.remote import ActorWorker
from sentinel.workers.cluster.roll import Roll
from sentinel.workers.worker import Worker

log = logging.getLogger(__name__)


class ClusterHosts:
    is_local = False

    def __init__(
        self, address: str, config: Config, board: Board, on_finding: Callable[[Finding], None]
    ) -> None:
        self._config = config
        self._board = board
        self._on_finding = on_finding
        self._actors = ray.remote(CameraActor)
        self._roll = Roll(address)
        self._is_leaving = False

    def launch(self, cameras: int) -> Worker:
        cores, gpus = needs(self._config, cameras)
        actors = self._actors.options(
            num_cpus=cores, num_gpus=gpus, max_restarts=-1, scheduling_strategy="SPREAD"
        )
        create = partial(actors.remote, settings_for_actors(self._config))
        wants = f"{cores:g} {'core' if cores == 1 else 'cores'}"
        wants += f" and {gpus:.0%} of a GPU" if gpus else ""
        worker = ActorWorker(self._board, self._on_finding, self._roll, create, wants)
        worker.cores_reserved = cores
        return worker

    def machines(self) -> list[Machine]:
        if self._roll.is_cut_off and not self._is_leaving:
            self._is_leaving = True
            _stop_the_server()
        return [] if self._is_leaving else self._roll.machines()

    def close(self) -> None:
        self._roll.close()


def _stop_the_server() -> None:
    """Left alone, Ray would soon end this process itself, with alerts half stored."""
    log.critical("The cluster's head is lost. Sentinel stops, and must be started again.")
    # It runs before Ray's own handler, which would wait for the head.
    atexit.register(os._exit, 1)
    signal.raise_signal(signal.SIGTERM)
