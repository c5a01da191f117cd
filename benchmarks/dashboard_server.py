"""The server for benchmarks/dashboard.py, in a process of its own, told when to raise alerts."""

import os
import secrets
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path

import httpx
import psutil

from benchmarks.stored_alerts import CAMERAS
from sentinel.cli.service import Service, running
from sentinel.config.camera import Camera
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.events import Alert, Gesture
from sentinel.geometry import Box
from sentinel.store.records import PossibleSighting, Sighting

_stack = ExitStack()
_service: Service


class ServerProcess:
    """It stops when `stack` closes."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._video = folder.absolute() / "signal.mp4"
        self._jpeg = _film(self._video)
        self._process = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
        stack.callback(self._process.submit, _stop)
        started = self._process.submit(_start, folder, self._video, self._jpeg).result()
        self.address, self.entry_path, token, self._pid = started
        headers = {"Authorization": f"Bearer {token}"}
        base_url = f"{self.address}/api/v1/"
        self.api = httpx.Client(base_url=base_url, headers=headers, trust_env=False, timeout=60)
        stack.callback(self.api.close)
        self.alert_id = str(uuid.uuid4())
        """One with a snapshot, which the stored alerts lack."""
        self.raise_alert(self.alert_id)
        self.resolve(self.alert_id)

    def raise_alert(self, alert_id: str) -> float:
        """Returns when its transaction was about to begin, as a Unix time."""
        return self._process.submit(_record, _sighting(alert_id, self._jpeg)).result()

    def resolve(self, alert_id: str) -> None:
        self.api.post(f"alerts/{alert_id}/resolve", json={"outcome": "real"}).raise_for_status()

    def upload_footage(self) -> str:
        """Returns its id once its analysis, which would compete for the CPU, is over."""
        video, name = self._video.read_bytes(), {"name": self._video.name}
        headers = {"Content-Type": "application/octet-stream"}
        answer = self.api.post("footage/uploads", params=name, content=video, headers=headers)
        recording = answer.raise_for_status().json()
        while recording["state"] in ("queued", "running"):
            time.sleep(0.5)
            recording = self.api.get(f"recordings/{recording['id']}").json()
        return recording["id"]

    def cpu_s(self) -> float:
        return self._process.submit(time.process_time).result()

    def resident_mb(self) -> float:
        return psutil.Process(self._pid).memory_info().rss / 1e6


def _film(path: Path) -> bytes:
    """Writes a simulated signal, and returns a snapshot of it."""
    # Not at the top, or the server's process would load the video libraries too.
    from sentinel.simulation.recording import write_video
    from sentinel.simulation.scenes import signalling
    from sentinel.video.frame import Frame
    from sentinel.workers.pictures import snapshot_jpeg

    scene = signalling(0, hand_px=64, size=(640, 480))
    write_video(scene, path)
    return snapshot_jpeg(Frame.from_rgb(3, scene.render(3)), scene.truth(3)[0].box, None)


def _sighting(alert_id: str, jpeg: bytes) -> Sighting:
    gesture = Gesture("signal_for_help", 1, 12.0, Box(100, 40, 180, 170), 0.9)
    return Sighting(
        id=alert_id,
        camera_id=CAMERAS[0],
        camera_name="Camera 01",
        location="Ground floor",
        test=False,
        run=alert_id,
        alert=Alert(gesture, "high", 8.0, 0.9, continued=False),
        seen_at=datetime.now(UTC),
        jpeg=jpeg,
    )


def _start(folder: Path, video: Path, jpeg: bytes) -> tuple[str, str, str, int]:
    global _service
    cameras = tuple(Camera(id=camera, url=str(video)) for camera in CAMERAS)
    config = Config(cameras=cameras, server=Server(port=0))
    _service = _stack.enter_context(running(config, folder, lambda _: None))
    site = _service.site
    for _ in range(60):
        site.reviews.add(PossibleSighting(_sighting(str(uuid.uuid4()), jpeg), 2))
    user = site.users.add("admin", secrets.token_urlsafe(), "admin")
    _, token = site.tokens.add("benchmark", "admin", user.id)
    return _service.address, site.invitations.to_enter_as(user), token, os.getpid()


def _record(sighting: Sighting) -> float:
    began_s = time.time()
    _service.site.alerts.record(sighting)
    return began_s


def _stop() -> None:
    _stack.close()
