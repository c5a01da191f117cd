"""How the cameras stand right now. Workers write it, the dashboard reads it, nothing is kept.

Any thread may read its dicts. `cameras`, `pauses` and `rounds` are replaced when they change, and
only then. The rest change many times a second and in place, so copy one to walk through it.

Routine reports take no lock: hundreds of workers' threads that once queue for one never catch up.
"""

import logging
import threading
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from sentinel.config.camera import Camera
from sentinel.store.reach import HandSizes, Reach
from sentinel.store.records import CameraLoad, CameraStatus, DetectorStatus, Machine, Preview

log = logging.getLogger(__name__)

RESTING = ("paused", "disarmed")
"""A camera raises no alerts, on purpose. Only a paused one is disconnected."""

_WATCHED_FOR_S = 3.0
_PREVIEW_FRESH_S = 2.0
_CONNECTING = CameraStatus("connecting")


@dataclass(frozen=True, slots=True)
class Pause:
    by: str
    until: datetime
    reason: str = ""


def _disarmed(status: CameraStatus) -> CameraStatus:
    """Out of hours the lights may well be off, and there is no hurry."""
    if status.fault in ("covered", "frozen"):
        return CameraStatus("disarmed", f"Outside its armed hours. {status.detail}", status.fault)
    return CameraStatus("disarmed", "Outside its armed hours.")


def _only[Value](keys: Collection[str], values: dict[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in values.copy().items() if key in keys}


class Board:
    def __init__(self, cameras: Iterable[Camera]) -> None:
        self.cameras: dict[str, Camera] = {}
        self.statuses: dict[str, CameraStatus] = {}
        self.pauses: dict[str, Pause] = {}
        self.reaches: dict[str, Reach] = {}
        self.loads: dict[str, CameraLoad] = {}
        self.rounds: dict[str, int] = {}
        """When a camera's goes up, its worker drops any task that is half composed."""
        self.detector: DetectorStatus | None = None
        self.machines: tuple[Machine, ...] = ()
        """Empty while nothing is known of them."""
        self._reported: dict[str, CameraStatus] = {}
        self._previews: dict[str, tuple[float, Preview]] = {}
        self._asked_at_s: dict[str, float] = {}
        self._minute: datetime | None = None
        self._lock = threading.RLock()
        self.arrange(cameras, {})

    def standing(self) -> list[tuple[Camera, CameraStatus]]:
        """Each camera with its status, as of one moment."""
        with self._lock:
            return [(camera, self.statuses[camera.id]) for camera in self.cameras.values()]

    def standing_of(self, camera_id: str) -> tuple[Camera, CameraStatus] | None:
        with self._lock:
            camera = self.cameras.get(camera_id)
            return (camera, self.statuses[camera_id]) if camera else None

    def reported(self) -> dict[str, CameraStatus]:
        """As the workers gave them, before pauses and schedules. `set_status` takes these."""
        return self._reported.copy()

    def arrange(self, cameras: Iterable[Camera], pauses: Mapping[str, Pause]) -> None:
        """Sets which cameras there are. Those that need not reconnect keep their status."""
        with self._lock:
            wanted = {camera.id: camera for camera in cameras}
            same = {
                key for key, new in wanted.items() if new.is_watched_like(self.cameras.get(key))
            }
            self.statuses = {k: self.statuses[k] if k in same else _CONNECTING for k in wanted}
            self._reported = _only(same, self._reported)
            self.cameras = wanted
            self.pauses = _only(wanted, dict(pauses))
            self.reaches = _only(wanted, self.reaches)
            self.loads = _only(same, self.loads)
            self._previews = _only(same, self._previews)
            self._asked_at_s = _only(wanted, self._asked_at_s)
            self._minute = None
            self.keep_time(datetime.now(UTC))

    def keep_time(self, now: datetime) -> None:
        """Ends the pauses that have run out, and arms and disarms by the schedules."""
        minute = now.replace(second=0, microsecond=0)
        with self._lock:
            if ended := {key for key, pause in self.pauses.items() if pause.until <= now}:
                self.pauses = {key: pause for key, pause in self.pauses.items() if key not in ended}
            # Schedules are given in whole minutes.
            due, self._minute = self.cameras if minute != self._minute else ended, minute
            for camera_id in due:
                self._show(self.cameras[camera_id], now)

    def resumes_at(self, camera: Camera) -> datetime | None:
        """When a paused or disarmed camera will next be watched. None for any other."""
        now, pause = datetime.now(UTC), self.pauses.get(camera.id)
        free_at = pause.until if pause else now
        if camera.schedule and not camera.schedule.is_armed(free_at):
            return camera.schedule.next_armed(free_at)
        return pause.until if pause else None

    def set_status(self, camera_id: str, status: CameraStatus) -> None:
        if status == self._reported.get(camera_id):
            return
        with self._lock:
            if self._is_connected(camera_id):
                self._reported[camera_id] = status
                self._show(self.cameras[camera_id], datetime.now(UTC))

    def set_loads(self, loads: Mapping[str, CameraLoad]) -> None:
        self.loads.update({key: load for key, load in loads.items() if self._is_connected(key)})

    def set_round(self, camera_id: str, number: int) -> None:
        with self._lock:
            self.rounds = self.rounds | {camera_id: number}

    def _show(self, camera: Camera, now: datetime) -> None:
        status = self._reported.get(camera.id, _CONNECTING)
        if pause := self.pauses.get(camera.id):
            self._reported.pop(camera.id, None)
            status = CameraStatus("paused", f"Paused by {pause.by}.")
        # A fault shows while it is disarmed too, so that it can be mended in time.
        elif status.state != "offline" and not camera.is_armed(now):
            status = _disarmed(status)
        if status != self.statuses[camera.id]:
            self.statuses[camera.id] = status
            is_fault = status.fault or (status.detail and status.state not in RESTING)
            level = logging.WARNING if is_fault else logging.INFO
            log.log(level, f'Camera "{camera.id}" is {status.state}. {status.detail}'.strip())

    def _is_connected(self, camera_id: str) -> bool:
        """A worker's reports go on for a moment after its camera is paused or removed."""
        return camera_id in self.cameras and camera_id not in self.pauses

    def add_hand_sizes(self, report: HandSizes) -> None:
        before = self.reaches.get(key := report.camera_id)
        after = (before or Reach()).with_sizes(report)
        # It may have been reset meanwhile.
        if self._is_connected(key) and self.reaches.get(key) is before:
            self.reaches[key] = after

    def set_reach(self, camera_id: str, reach: Reach) -> None:
        with self._lock:
            self.reaches[camera_id] = reach

    @property
    def previews_wanted(self) -> frozenset[str]:
        return self.previewed(self._asked_at_s.copy())

    def previewed(self, camera_ids: Iterable[str]) -> frozenset[str]:
        """Those among them that somebody is looking at."""
        oldest_s, asked_at_s = time.monotonic() - _WATCHED_FOR_S, self._asked_at_s
        return frozenset(key for key in camera_ids if asked_at_s.get(key, oldest_s) > oldest_s)

    def want_previews(self, camera_ids: Iterable[str]) -> None:
        """Has their workers make them for the next few seconds."""
        self._asked_at_s.update(dict.fromkeys(self.cameras.keys() & camera_ids, time.monotonic()))

    def set_preview(self, preview: Preview) -> None:
        if self._is_connected(preview.camera_id):
            self._previews[preview.camera_id] = time.monotonic(), preview

    def previews_after(
        self, cursor: float, camera_ids: Collection[str]
    ) -> tuple[float, list[Preview]]:
        """The fresh previews that came since the call that gave `cursor`, and the next cursor.

        Asking is what keeps the workers making them.
        """
        self.want_previews(camera_ids)
        now_s = time.monotonic()
        oldest_s = max(cursor, now_s - _PREVIEW_FRESH_S)
        latest = filter(None, map(self._previews.get, camera_ids))
        return now_s, [preview for at_s, preview in latest if at_s >= oldest_s]
