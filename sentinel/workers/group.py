"""The work of one worker process: a group of cameras that share one set of models."""

import faulthandler
import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sentinel.commanding.shield import Shield
from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.inference.runtime import expect_callers
from sentinel.inference.work import Admits
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.store.records import CameraStatus, DetectorStatus
from sentinel.workers.connecting import connect
from sentinel.workers.messages import Heartbeat
from sentinel.workers.meter import CoreMeter
from sentinel.workers.pressure import Pressure
from sentinel.workers.scheduler import Scheduler
from sentinel.workers.suitability import check_suitability
from sentinel.workers.uplink import Uplink
from sentinel.workers.watch import HUNG_AFTER_S, Watch

log = logging.getLogger(__name__)

_HEARTBEAT_S = 0.25
_FINISH_S = 1.0


def watch_group(
    config: Config, pressure: Pressure, uplink: Uplink, stopping: threading.Event
) -> None:
    expect_callers(config.workers.cameras_per_process)
    perception = Perception.load(config.recognition)
    for camera in config.cameras:
        perception.for_commands(camera.commands).check_rules(config.rules_for(camera))
    uplink.send(detector := DetectorStatus(perception.detector.name, perception.notice))

    group = Group(partial(_watch, config, perception, pressure, uplink))
    cores = CoreMeter()
    while not stopping.wait(_HEARTBEAT_S):
        # Needs no GIL, so it ends even a wedged process whose server is no longer there to do so.
        faulthandler.dump_traceback_later(HUNG_AFTER_S, exit=True)
        group.follow(uplink.orders.cameras)
        uplink.send(replace(group.heartbeat(time.monotonic()), cores_used=cores.read()))
        # The CPU takes over from a GPU that fails.
        if perception.detector.name != detector.name:
            uplink.send(detector := DetectorStatus(perception.detector.name, perception.notice))
    group.finish()


class Group:
    def __init__(self, begin: Callable[[Camera], Watch]) -> None:
        self._begin = begin
        self._cameras: dict[str, Camera] = {}
        self._watches: dict[str, Watch] = {}
        self._stopped: list[Watch] = []
        """Until their threads end, since one that has hung never will."""
        self._refusals: dict[str, CameraStatus] = {}

    def follow(self, cameras: Sequence[Camera]) -> None:
        """Starts and stops as few cameras as it can."""
        before, self._cameras = self._cameras, {camera.id: camera for camera in cameras}
        for camera in before.values():
            if not camera.is_watched_like(self._cameras.get(camera.id)):
                self._refusals.pop(camera.id, None)
                if watch := self._watches.pop(camera.id, None):
                    watch.stop()
                    self._stopped.append(watch)
        for camera in cameras:
            if watch := self._watches.get(camera.id):
                watch.camera = camera
            elif camera.id not in self._refusals:
                try:
                    self._watches[camera.id] = self._begin(camera)
                except SentinelError as error:
                    self._refusals[camera.id] = CameraStatus.lost(str(error))

    def heartbeat(self, now_s: float) -> Heartbeat:
        watches = self._watches
        self._stopped = [watch for watch in self._stopped if not watch.has_ended]
        everyone = (*watches.values(), *self._stopped)
        hung = frozenset(watch.camera.id for watch in everyone if watch.is_hung(now_s))
        # With no camera making progress, a fresh process costs nothing and cures the most.
        if hung and all(watch.is_hung(now_s + HUNG_AFTER_S / 2) for watch in watches.values()):
            raise SentinelError(f'Camera "{min(hung)}" has hung its decoder or its analysis.')
        statuses = {key: watch.status(now_s) for key, watch in watches.items()}
        loads = {key: watch.load(now_s) for key, watch in watches.items()}
        return Heartbeat(statuses | self._refusals, hung, loads)

    def finish(self) -> None:
        deadline_s = time.monotonic() + _FINISH_S
        for watch in self._watches.values():
            watch.stop()
        for watch in self._watches.values():
            watch.join(deadline_s)


def _watch(
    config: Config, perception: Perception, pressure: Pressure, uplink: Uplink, camera: Camera
) -> Watch:
    rules = config.rules_for(camera)
    for warning in check_suitability(
        perception.for_commands(camera.commands), rules, camera.sensor
    ):
        log.warning('Camera "%s": %s', camera.id, warning)

    def make_pipeline(admits: Admits) -> Pipeline:
        shielded = partial(Shield, camera.id)
        return Pipeline(
            perception, rules, admits, camera.covers, camera.sensor, camera.commands, shielded
        )

    scheduler = Scheduler(pressure)
    frames = partial(connect, camera, scheduler)
    return Watch(camera, frames, make_pipeline, uplink, rules, config.evidence, scheduler)
