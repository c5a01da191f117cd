"""How the cameras stand right now. Workers write it, the dashboard reads it, nothing is kept."""

import logging
import math
import time
from collections.abc import Iterable

from sentinel.config.camera import Camera
from sentinel.store.records import CameraStatus, DetectorStatus, Preview

log = logging.getLogger(__name__)

_WATCHED_FOR_S = 3.0
_PREVIEW_FRESH_S = 2.0


class Board:
    def __init__(self, cameras: Iterable[Camera]) -> None:
        self.cameras = {camera.id: camera for camera in cameras}
        self.statuses = dict.fromkeys(self.cameras, CameraStatus("connecting"))
        self.detector: DetectorStatus | None = None
        self._previews: dict[str, tuple[float, Preview]] = {}
        self._asked_at_s = -math.inf

    def set_status(self, camera_id: str, status: CameraStatus) -> None:
        if status == self.statuses[camera_id]:
            return
        self.statuses[camera_id] = status
        level = logging.WARNING if status.detail else logging.INFO
        log.log(level, f'Camera "{camera_id}" is {status.state}. {status.detail}'.strip())

    @property
    def previews_wanted(self) -> bool:
        return time.monotonic() - self._asked_at_s < _WATCHED_FOR_S

    def set_preview(self, preview: Preview) -> None:
        self._previews[preview.camera_id] = time.monotonic(), preview

    def previews_after(self, cursor: float) -> tuple[float, list[Preview]]:
        """The fresh previews that came since the call that gave `cursor`, and the next cursor.

        Asking is what keeps the workers making them.
        """
        now_s = self._asked_at_s = time.monotonic()
        oldest_s = max(cursor, now_s - _PREVIEW_FRESH_S)
        latest = self._previews.copy().values()
        return now_s, [preview for at_s, preview in latest if at_s >= oldest_s]
