"""Has footage analysed by Ray tasks, which Ray places, and runs again if their machine is lost.

Import it after `connect`.
"""

import logging
import threading
import time
from collections.abc import Generator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import ray
from ray.exceptions import RayError, RayTaskError

from sentinel.config.evidence import EvidenceSettings
from sentinel.config.footage import Footage
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.footage.notes import Method
from sentinel.workers.child import ChildEndedError
from sentinel.workers.cluster import footage
from sentinel.workers.cluster.connection import FOOTAGE, footage_jobs
from sentinel.workers.footage import instalments
from sentinel.workers.footage.pieces import Piece, lead_in_s
from sentinel.workers.footage.provenance import describe_code

log = logging.getLogger(__name__)

_task = ray.remote(num_cpus=0, resources={FOOTAGE: 1}, max_retries=3)
_PREPARE, _OBSERVE = _task(footage.prepare), _task(footage.observe)
_LOOK_EVERY_S = 0.5
_ASK_HEAD_EVERY_S = 15.0


class ClusterCrew:
    """Each of its threads follows one task, and writes what that finds to a log on this machine."""

    def __init__(self, size: int, address: str) -> None:
        self.size = size
        self._address, self._code = address, describe_code()
        self._threads = ThreadPoolExecutor(size, "crew")
        self._closing = threading.Event()
        self._loss: str | None = None

    def prepare(self, config: Config) -> Method:
        task = _PREPARE.remote(_for_tasks(config), self._code)
        self._wait_for(task)
        self._method = cast(Method, _result(task))
        return self._method

    def fill(self, path: Path, piece: Piece, config: Config) -> Future[None]:
        return self._threads.submit(
            instalments.fill,
            path,
            piece,
            lead_in_s(config.rules),
            lambda rest: self._observe(rest, config),
        )

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)

    def _observe(self, piece: Piece, config: Config) -> Generator[instalments.Instalment]:
        arguments = _absolute(piece), _for_tasks(config), self._code, self._method
        task: Any = _OBSERVE.remote(*arguments)
        try:
            self._wait_for(task)
            for instalment in task:
                yield _result(instalment)
                self._wait_for(task)
        except ChildEndedError:
            raise
        except SentinelError as error:
            name = piece.reels[-1].video.name
            raise SentinelError(f'"{name}" was not finished. {error}') from None
        finally:
            ray.cancel(task)

    def _wait_for(self, task: Any) -> None:
        """Ray itself would wait for ever for a machine to run it on."""
        asked_s = time.monotonic()
        while not self._loss:
            if self._closing.is_set():
                raise CancelledError
            if ray.wait([task], timeout=_LOOK_EVERY_S)[0]:
                return
            if time.monotonic() - asked_s > _ASK_HEAD_EVERY_S:
                try:
                    footage_jobs(self._address)
                except SentinelError as error:
                    self._loss = str(error)
                asked_s = time.monotonic()
        raise SentinelError(self._loss)


def _result(reference: Any) -> Any:
    try:
        return ray.get(reference)
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, SentinelError):
            raise SentinelError(str(error.cause)) from None
        log.error("The analysis of footage failed on the cluster: %s", error)
        raise ChildEndedError("Its process ended unexpectedly.") from None


def _for_tasks(config: Config) -> Config:
    """No password or key leaves this machine."""
    return Config(
        recognition=config.recognition,
        rules=config.rules,
        footage=Footage(sensor=config.footage.sensor),
        evidence=EvidenceSettings(possible_confidence=config.evidence.possible_confidence),
    )


def _absolute(piece: Piece) -> Piece:
    reels = (
        replace(reel, video=replace(reel.video, path=reel.video.path.absolute()))
        for reel in piece.reels
    )
    return replace(piece, reels=tuple(reels))
