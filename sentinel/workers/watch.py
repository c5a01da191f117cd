"""One camera under watch: threads to decode it, analyse it and send its clips."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sentinel.config.camera import Camera
from sentinel.config.evidence import EvidenceSettings
from sentinel.config.recognition import Rule
from sentinel.config.site import Config
from sentinel.store.records import CameraLoad, CameraStatus
from sentinel.workers.analyst import Analyst, MakePipeline
from sentinel.workers.backlog import Backlog
from sentinel.workers.evidence.clipper import Clipper, ring_for
from sentinel.workers.evidence.reporter import Reporter
from sentinel.workers.feed import Connect, Feed
from sentinel.workers.pressure import Pressure
from sentinel.workers.scheduler import Scheduler
from sentinel.workers.uplink import Uplink

HUNG_AFTER_S = 60.0
"""Well past every network timeout, since a hang has the whole group of cameras reconnect."""

_DEFAULTS = Config()
_FAILURE_SHOWN_S = 5.0
_STALLED_AFTER_S = 10.0


class Watch:
    def __init__(
        self,
        camera: Camera,
        connect: Connect,
        make_pipeline: MakePipeline,
        uplink: Uplink,
        rules: Sequence[Rule] = _DEFAULTS.rules,
        settings: EvidenceSettings = _DEFAULTS.evidence,
        scheduler: Scheduler | None = None,
    ) -> None:
        self.camera = camera
        """May be replaced by one that `is_watched_like` it."""
        self._stopping = threading.Event()
        scheduler = scheduler or Scheduler(Pressure())
        scheduler.stays_awake = camera.commands is not None
        self._meter = scheduler.meter
        backlog = Backlog(scheduler.note_skipped)
        ring = ring_for(rules, settings)
        self._feed = Feed(connect, backlog, ring, self._stopping)
        self._clipper = Clipper(ring, settings, uplink.send)
        make_reporter = partial(
            Reporter, lambda: self.camera, rules, settings, self._clipper, uplink.send
        )
        self._analyst = Analyst(
            camera, make_pipeline, make_reporter, backlog, scheduler, self._is_lost, uplink
        )
        self._threads = (
            threading.Thread(target=self._feed.run, name=f"decode {camera.id}"),
            threading.Thread(target=self._analyse, name=f"analyse {camera.id}"),
            threading.Thread(target=self._clipper.run, name=f"clip {camera.id}"),
        )
        for thread in self._threads:
            thread.daemon = True
            thread.start()

    def status(self, now_s: float) -> CameraStatus:
        status = self._feed.status(now_s)
        if not status.watched:
            return status
        stalled = now_s - self._analyst.progress_at_s > _STALLED_AFTER_S
        if stalled or now_s - self._analyst.failed_at_s < _FAILURE_SHOWN_S:
            return CameraStatus.lost("Its pictures are not being analysed. See the log.")
        shortfall, blinded = self._meter.shortfall(now_s), self._analyst.picture.status
        if shortfall and blinded:
            return replace(blinded, state=shortfall.state)
        return blinded or shortfall or status

    def load(self, now_s: float) -> CameraLoad:
        return self._meter.read(now_s)

    def is_hung(self, now_s: float) -> bool:
        return now_s - min(self._feed.progress_at_s, self._analyst.progress_at_s) > HUNG_AFTER_S

    @property
    def has_ended(self) -> bool:
        return not self._feed.is_reading and not any(each.is_alive() for each in self._threads)

    def stop(self) -> None:
        self._stopping.set()

    def join(self, deadline_s: float) -> None:
        for thread in self._threads:
            thread.join(max(deadline_s - time.monotonic(), 0))

    def _is_lost(self) -> bool:
        return not self._feed.status(time.monotonic()).watched

    def _analyse(self) -> None:
        self._analyst.run(self._stopping)
        # Only now, since the analyst's last act is to hand over its possible signals.
        self._clipper.close()
