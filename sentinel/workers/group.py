"""The work of one worker process: a group of cameras that share one set of models."""

import faulthandler
import threading
import time
from collections.abc import Sequence
from functools import partial

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.store.records import DetectorStatus
from sentinel.video.live import live_frames
from sentinel.workers.messages import Heartbeat
from sentinel.workers.uplink import Uplink
from sentinel.workers.watch import HUNG_AFTER_S, Watch

_HEARTBEAT_S = 0.25
_FINISH_S = 1.0


def watch_group(
    config: Config, cameras: Sequence[Camera], uplink: Uplink, stopping: threading.Event
) -> None:
    expect_callers(len(cameras))
    perception = Perception.load(config.recognition)
    for camera in cameras:
        perception.check_rules(config.rules_for(camera))
    uplink.send(DetectorStatus(perception.detector.name, perception.notice))

    watches: dict[str, Watch] = {}
    while not stopping.wait(_HEARTBEAT_S):
        # Needs no GIL, so it ends even a wedged process whose server is no longer there to do so.
        faulthandler.dump_traceback_later(HUNG_AFTER_S, exit=True)
        for camera in cameras:
            if camera.id in uplink.orders.camera_ids and camera.id not in watches:
                watches[camera.id] = _watch(camera, config, perception, uplink)
        uplink.send(_heartbeat(watches))

    deadline_s = time.monotonic() + _FINISH_S
    for watch in watches.values():
        watch.stop()
    for watch in watches.values():
        watch.join(deadline_s)


def _watch(camera: Camera, config: Config, perception: Perception, uplink: Uplink) -> Watch:
    connect = partial(
        live_frames,
        camera.url.get_secret_value(),
        username=camera.username,
        password=camera.password.get_secret_value() if camera.password else None,
    )
    rules = config.rules_for(camera)
    return Watch(camera, connect, lambda admits: Pipeline(perception, rules, admits=admits), uplink)


def _heartbeat(watches: dict[str, Watch]) -> Heartbeat:
    now_s = time.monotonic()
    for camera_id, watch in watches.items():
        if watch.is_hung(now_s):
            raise SentinelError(f'Camera "{camera_id}" has hung its decoder or its analysis.')
    return Heartbeat({camera_id: watch.status(now_s) for camera_id, watch in watches.items()})
