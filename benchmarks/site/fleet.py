"""Every camera worker of the site, played by one process with a socket to the server for each."""

import pickle
import random
import threading
import time
import uuid
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from multiprocessing.connection import Connection, Listener, wait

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
from sentinel.workers.messages import Heartbeat, Orders, Report

_TICK_S = 0.025
_FPS = 15
_LIVE, _LOST = CameraStatus("live"), CameraStatus.lost("The camera does not answer.")
_PEOPLE = tuple(
    TrackView(track, Box(500 * track, 300, 500 * track + 200, 900), (), None, 48.0)
    for track in range(3)
)


class Fleet:
    def __init__(self, address: str, pictures: Pictures) -> None:
        self.pictures = pictures
        self.lost = range(0)
        """The numbers of the cameras behind a dead switch."""
        self.sent_bytes: Counter[str] = Counter()
        self._workers: list[_Worker] = []
        self._listener = Listener(address, backlog=1024)
        for job in (self._accept, self._run):
            threading.Thread(target=job, daemon=True).start()

    def signal(self, alerts: dict[str, str]) -> None:
        """Takes an alert's id for each camera."""
        for worker in self._workers:
            for camera in worker.orders.cameras:
                if camera.id in alerts:
                    worker.send(_sighting(alerts[camera.id], camera, self.pictures.snapshot))

    def lose(self, numbers: range) -> None:
        self.lost = numbers

    def traffic(self) -> Counter[str]:
        return self.sent_bytes.copy()

    def _accept(self) -> None:
        while True:
            self._workers = [*self._workers, _Worker(self._listener.accept(), self)]

    def _run(self) -> None:
        while True:
            workers = {
                each.connection: each for each in self._workers if not each.connection.closed
            }
            for connection in wait(workers, 0):
                workers[connection].obey()
            for worker in workers.values():
                worker.report(time.monotonic())
            time.sleep(_TICK_S)


class _Worker:
    def __init__(self, connection: Connection, fleet: Fleet) -> None:
        self.connection = connection
        self.orders = Orders(())
        self._fleet = fleet
        self._sending = threading.Lock()
        self._due_s: dict[str, float] = {}
        self.send(DetectorStatus("simulated", None))

    def obey(self) -> None:
        try:
            self.orders = self.connection.recv()
        except EOFError, OSError:
            self.connection.close()

    def send(self, report: Report) -> None:
        message = pickle.dumps(report)
        with self._sending, suppress(OSError):
            self._fleet.sent_bytes[type(report).__name__] += len(message)
            self.connection.send_bytes(message)

    def report(self, now_s: float) -> None:
        cameras, pictures = self.orders.cameras, self._fleet.pictures
        if self._is_due("heartbeat", conditions.HEARTBEAT_S, now_s):
            statuses = {each.id: self._status(each.id, now_s) for each in cameras}
            self.send(Heartbeat(statuses, loads={key: _load(key, now_s) for key in statuses}))
        if self._is_due("hands", conditions.HAND_SIZES_S, now_s):
            for camera in cameras:
                if _is_busy(camera.id, now_s):
                    sizes = [HandSize(random.random(), random.random(), 48.0) for _ in _PEOPLE]
                    self.send(HandSizes(camera.id, 1920, 1080, tuple(sizes)))
        for key in self.orders.previews:
            is_busy = _is_busy(key, now_s)
            is_due = self._is_due(f"{key} {is_busy}", conditions.PREVIEW_S[is_busy], now_s)
            if is_due and self._status(key, now_s).watched:
                jpeg = random.choice(pictures.previews)
                self.send(Preview(key, jpeg, 1920, 1080, _PEOPLE if is_busy else ()))
        if cameras and self._is_due("fold", conditions.POSSIBLE_SIGNAL_S / len(cameras), now_s):
            seen = _sighting(str(uuid.uuid4()), random.choice(cameras), pictures.snapshot)
            self.send(PossibleSighting(seen, 2))

    def _is_due(self, job: str, period_s: float, now_s: float) -> bool:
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
