"""Every camera worker of the site, played by one Ray actor with a real mailbox for each."""

import random
import threading
import time
import uuid
from datetime import UTC, datetime

import ray

from benchmarks.site import conditions
from benchmarks.site.conditions import Pictures, number_of
from sentinel.config.camera import Camera
from sentinel.events import SIGNAL_FOR_HELP, Alert, Gesture, TrackView
from sentinel.geometry import Box
from sentinel.store.reach import HandSize, HandSizes
from sentinel.store.records import (
    CameraLoad,
    CameraStatus,
    Counts,
    DetectorStatus,
    PossibleSighting,
    Preview,
    Sighting,
)
from sentinel.workers.cluster.mailbox import Bundle, Mailbox, Receipt
from sentinel.workers.messages import Heartbeat, Orders, Stop

NAME = "fleet"

_TICK_S = 0.025
_FPS = 15
_LIVE, _LOST = CameraStatus("live"), CameraStatus.lost("The camera does not answer.")
_PEOPLE = tuple(
    TrackView(track, Box(500 * track, 300, 500 * track + 200, 900), (), None, 48.0)
    for track in range(3)
)


class Fleet:
    def __init__(self, pictures: Pictures) -> None:
        self.pictures = pictures
        self.lost = range(0)
        """The numbers of the cameras behind a dead switch."""
        self._workers: dict[str, _Worker] = {}
        threading.Thread(target=self._run, daemon=True).start()

    def exchange(
        self, news: Orders | Stop | None, receipt: Receipt, least_wait_s: float
    ) -> tuple[str, Bundle]:
        """As a camera actor's. A caller with no receipt yet is given a worker of its own."""
        worker = self._workers.get(receipt.life) or _Worker(self)
        if isinstance(news, Stop):
            worker.close()
        elif news:
            worker.orders = news
        bundle = worker.collect(receipt, least_wait_s)
        self._workers[bundle.receipt.life] = worker
        worker.collections += 1
        return ray.get_runtime_context().get_node_id(), bundle

    def signal(self, alerts: dict[str, str]) -> None:
        """Takes an alert's id for each camera."""
        for worker in list(self._workers.values()):
            for camera in worker.orders.cameras:
                if camera.id in alerts:
                    worker.send(_sighting(alerts[camera.id], camera, self.pictures.snapshot))

    def lose(self, numbers: range) -> None:
        self.lost = numbers

    def traffic(self) -> tuple[int, int]:
        """The server's calls so far, and the bytes of previews made."""
        workers = list(self._workers.values())
        return sum(each.collections for each in workers), sum(e.preview_bytes for e in workers)

    def _run(self) -> None:
        while True:
            for worker in list(self._workers.values()):
                worker.report(time.monotonic())
            time.sleep(_TICK_S)


class _Worker(Mailbox):
    def __init__(self, fleet: Fleet) -> None:
        super().__init__()
        self.collections = self.preview_bytes = 0
        self._fleet = fleet
        self._due_s: dict[str, float] = {}
        self.send(DetectorStatus("simulated", None))

    def report(self, now_s: float) -> None:
        cameras, pictures = self.orders.cameras, self._fleet.pictures
        if self._is_time_for("heartbeat", conditions.HEARTBEAT_S, now_s):
            statuses = {each.id: self._status(each.id, now_s) for each in cameras}
            self.send(Heartbeat(statuses, loads={key: _load(key, now_s) for key in statuses}))
        if self._is_time_for("hands", conditions.HAND_SIZES_S, now_s):
            for camera in cameras:
                if _is_busy(camera.id, now_s):
                    sizes = [HandSize(random.random(), random.random(), 48.0) for _ in _PEOPLE]
                    self.send(HandSizes(camera.id, 1920, 1080, tuple(sizes)))
        for key in self.orders.previews:
            is_busy = _is_busy(key, now_s)
            is_due = self._is_time_for(f"{key} {is_busy}", conditions.PREVIEW_S[is_busy], now_s)
            if is_due and self._status(key, now_s).watched:
                jpeg = random.choice(pictures.previews)
                self.preview_bytes += len(jpeg)
                self.send(Preview(key, jpeg, 1920, 1080, _PEOPLE if is_busy else ()))
        if cameras and self._is_time_for(
            "fold", conditions.POSSIBLE_SIGNAL_S / len(cameras), now_s
        ):
            seen = _sighting(str(uuid.uuid4()), random.choice(cameras), pictures.snapshot)
            self.send(PossibleSighting(seen, 2))

    def _is_time_for(self, job: str, period_s: float, now_s: float) -> bool:
        if job not in self._due_s or now_s - self._due_s[job] > 1:
            self._due_s[job] = now_s + random.uniform(0, period_s)
        if is_due := now_s >= self._due_s[job]:
            self._due_s[job] += period_s
        return is_due

    def _status(self, camera_id: str, now_s: float) -> CameraStatus:
        number = number_of(camera_id)
        has_flapped = number % 100 == 41 and (now_s + number // 100) // conditions.FLAP_S % 2
        return _LOST if has_flapped or number in self._fleet.lost else _LIVE


def _is_busy(camera_id: str, now_s: float) -> bool:
    return (now_s + 7 * number_of(camera_id)) // conditions.SCENE_S % 3 == 0


def _load(camera_id: str, now_s: float) -> CameraLoad:
    recent = Counts(150) if _is_busy(camera_id, now_s) else Counts(5, frames_unchanged=145)
    return CameraLoad(Counts(int(now_s * _FPS)), recent, random.uniform(0.02, 0.2))


def _sighting(alert_id: str, camera: Camera, jpeg: bytes) -> Sighting:
    gesture = Gesture(SIGNAL_FOR_HELP, 1, 12.0, _PEOPLE[1].box, 0.9)
    return Sighting(
        id=alert_id,
        camera_id=camera.id,
        camera_name=camera.title,
        location=camera.location,
        test=False,
        run=alert_id,
        alert=Alert(gesture, "high", 8.0, 0.9, continued=False),
        seen_at=datetime.now(UTC),
        jpeg=jpeg,
    )
