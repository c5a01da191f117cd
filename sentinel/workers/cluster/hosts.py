"""Asks Ray for camera actors. Where they run, and their restarts, are for Ray to decide.

Import it after `load_ray`.
"""

import atexit
import logging
import os
import secrets
import signal
from collections.abc import Callable
from functools import partial

import ray

from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.records import Finding, Machine
from sentinel.workers.cluster.actor import CameraActor
from sentinel.workers.cluster.demands import in_words, needs, settings_for_actors
from sentinel.workers.cluster.remote import ActorWorker
from sentinel.workers.cluster.roll import Roll
from sentinel.workers.cluster.succession import Succession
from sentinel.workers.worker import Worker

log = logging.getLogger(__name__)


class ClusterHosts:
    is_local = False

    def __init__(
        self,
        address: str,
        config: Config,
        board: Board,
        on_finding: Callable[[Finding], None],
        site_key: str | None = None,
    ) -> None:
        self._config = config
        self._board = board
        self._on_finding = on_finding
        self._actors = ray.remote(CameraActor)
        self._succession = Succession(site_key or secrets.token_hex())
        self._roll = Roll(address, self._succession.end_earlier_actors)
        self._was_cut_off = self._is_leaving = False

    def launch(self, cameras: int) -> Worker:
        cores, gpus = needs(self._config, cameras)
        actors = self._actors.options(
            name=self._succession.new_name(),
            namespace=self._succession.namespace,
            num_cpus=cores,
            num_gpus=gpus,
            max_restarts=-1,
            scheduling_strategy="SPREAD",
        )
        create = partial(actors.remote, settings_for_actors(self._config))
        wants = in_words(cores, gpus)
        worker = ActorWorker(self._board, self._on_finding, self._roll, create, wants)
        worker.cores_reserved = cores
        return worker

    def machines(self) -> list[Machine]:
        # Twice running, since a server that was frozen has had no time to hear from the head.
        was_cut_off, self._was_cut_off = self._was_cut_off, self._roll.is_cut_off
        if was_cut_off and self._was_cut_off and not self._is_leaving:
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
