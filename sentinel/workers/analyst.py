"""Runs one camera's frames through its pipeline, and reports findings and previews."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing

from sentinel.config.camera import Camera
from sentinel.events import Event
from sentinel.inference.work import Admits
from sentinel.pipeline import Pipeline
from sentinel.store.records import Preview
from sentinel.workers.backlog import Arrival, Backlog
from sentinel.workers.evidence.reporter import Reporter
from sentinel.workers.picture_check import PictureCheck
from sentinel.workers.pictures import preview_jpeg
from sentinel.workers.relay import Relay
from sentinel.workers.scheduler import Scheduler
from sentinel.workers.surveyor import Surveyor
from sentinel.workers.uplink import Uplink

log = logging.getLogger(__name__)

MakePipeline = Callable[[Admits], Pipeline]

_PREVIEW_PERIOD_S = 0.125
_SLOW_PREVIEW_PERIOD_S = 0.6
_IDLE_S = 0.25
_AFTER_FAILURE_S = 1.0
_FAILURE_LOG_PERIOD_S = 60.0


class Analyst:
    def __init__(
        self,
        camera: Camera,
        make_pipeline: MakePipeline,
        make_reporter: Callable[[], Reporter],
        backlog: Backlog,
        scheduler: Scheduler,
        is_lost: Callable[[], bool],
        uplink: Uplink,
    ) -> None:
        self._camera = camera
        self._make_pipeline = make_pipeline
        self._make_reporter = make_reporter
        self._backlog = backlog
        self._is_lost = is_lost
        self._uplink = uplink
        self._scheduler = scheduler
        self._surveyor = Surveyor(camera.id, uplink.send)
        self._previewed_at_s = -math.inf
        self._logged_at_s = -math.inf
        self.picture = PictureCheck()
        self.failed_at_s = -math.inf
        self.progress_at_s = time.monotonic()
        """When it last looked for a frame. It stands still if the pipeline hangs."""

    def run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                self._run_pipeline(stopping)
            # A picture that breaks one pipeline must not take the other cameras with it.
            except Exception:
                self.failed_at_s = time.monotonic()
                if self.failed_at_s - self._logged_at_s > _FAILURE_LOG_PERIOD_S:
                    self._logged_at_s = self.failed_at_s
                    log.exception('Analysis of "%s" failed, and starts afresh.', self._camera.id)
                stopping.wait(_AFTER_FAILURE_S)

    def _run_pipeline(self, stopping: threading.Event) -> None:
        pipeline = self._make_pipeline(self._scheduler.admits)
        undecided: Arrival | None = None
        relay = Relay(self._camera.id, pipeline, self._uplink) if self._camera.commands else None
        with closing(self._make_reporter()) as reporter:

            def report(events: list[Event], arrival: Arrival) -> None:
                # Commands first: they are a few bytes, and an alert's snapshot takes time to make.
                if relay:
                    relay.pass_on(arrival)
                    self._scheduler.has_operator = relay.has_operator
                reporter.observe(events, arrival)

            while not stopping.is_set():
                self.progress_at_s = time.monotonic()
                if arrival := self._backlog.take(_IDLE_S):
                    report(self._step(pipeline, arrival), arrival)
                    if self._camera.sensor.shows_hands:
                        self._surveyor.observe(arrival.frame, pipeline.view)
                    self.picture.observe(arrival.frame)
                    self._send_preview(pipeline, arrival, reporter.run)
                    undecided = arrival
                elif undecided and self._is_lost():
                    # A gesture may be waiting for a late decision, which no frame will now bring.
                    report(pipeline.finish(), undecided)
                    undecided = None
                else:
                    reporter.idle()
            if undecided:
                reporter.observe(pipeline.finish(), undecided)

    def _step(self, pipeline: Pipeline, arrival: Arrival) -> list[Event]:
        self._scheduler.begin_frame(arrival.frame.time_s, arrival.at_s)
        began_s = time.thread_time()
        events = pipeline.step(arrival.frame.copy())
        self._scheduler.end_frame(time.thread_time() - began_s)
        return events

    def _send_preview(self, pipeline: Pipeline, arrival: Arrival, run: str) -> None:
        now_s, frame = time.monotonic(), arrival.frame
        since_s = now_s - self._previewed_at_s
        if self._camera.id not in self._uplink.previews_wanted or since_s < _PREVIEW_PERIOD_S:
            return
        tracks = tuple(pipeline.view())
        # Pictures for the wall are the first thing to thin out: reading hands comes first.
        if since_s >= _SLOW_PREVIEW_PERIOD_S or (tracks and not self._scheduler.is_short):
            self._previewed_at_s, jpeg = now_s, preview_jpeg(frame)
            self._uplink.send(
                Preview(self._camera.id, jpeg, frame.width, frame.height, tracks, run)
            )
