"""One camera under watch: a thread that decodes it and a thread that analyses it."""

import threading
import time

from sentinel.config.camera import Camera
from sentinel.store.records import CameraStatus
from sentinel.workers.analyst import Analyst, MakePipeline
from sentinel.workers.backlog import Backlog
from sentinel.workers.feed import Connect, Feed
from sentinel.workers.uplink import Uplink

HUNG_AFTER_S = 60.0
"""Well past every network timeout, since a hang restarts the whole group of cameras."""

_FAILURE_SHOWN_S = 5.0
_BEHIND_SHOWN_S = 10.0


class Watch:
    def __init__(
        self, camera: Camera, connect: Connect, make_pipeline: MakePipeline, uplink: Uplink
    ) -> None:
        self._stopping = threading.Event()
        self._backlog = Backlog()
        self._feed = Feed(connect, self._backlog, self._stopping)
        self._analyst = Analyst(camera, make_pipeline, self._backlog, uplink)
        self._threads = (
            threading.Thread(target=self._feed.run, name=f"decode {camera.id}"),
            threading.Thread(
                target=self._analyst.run, args=(self._stopping,), name=f"analyse {camera.id}"
            ),
        )
        for thread in self._threads:
            thread.daemon = True
            thread.start()

    def status(self, now_s: float) -> CameraStatus:
        status = self._feed.status(now_s)
        if not status.watched:
            return status
        stalled = now_s - self._analyst.progress_at_s > _BEHIND_SHOWN_S
        if stalled or now_s - self._analyst.failed_at_s < _FAILURE_SHOWN_S:
            return CameraStatus("offline", "Its pictures are not being analysed. See the log.")
        if now_s - self._backlog.dropped_at_s < _BEHIND_SHOWN_S:
            return CameraStatus("behind", "This machine cannot keep up, so it is skipping frames.")
        return status

    def is_hung(self, now_s: float) -> bool:
        return now_s - min(self._feed.progress_at_s, self._analyst.progress_at_s) > HUNG_AFTER_S

    def stop(self) -> None:
        self._stopping.set()

    def join(self, deadline_s: float) -> None:
        for thread in self._threads:
            thread.join(max(deadline_s - time.monotonic(), 0))
