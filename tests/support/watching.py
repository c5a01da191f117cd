"""A real watch on a real camera, with no models."""

import time
from contextlib import contextmanager
from functools import partial

from sentinel.config.camera import Camera
from sentinel.workers.connecting import connect
from sentinel.workers.pressure import Pressure
from sentinel.workers.scheduler import Scheduler
from sentinel.workers.watch import Watch
from tests.support.waiting import until

BACK_WITHIN_S = 10


class Watcher:
    """Stands for both the pipeline, noting the frames that it is given, and the server."""

    previews_wanted = frozenset()

    def __init__(self, camera):
        self.frames, self.step_s = [], 0
        self.pressure = Pressure()
        self.scheduler = scheduler = Scheduler(self.pressure)
        frames = partial(connect, camera, scheduler)
        self.watch = Watch(camera, frames, lambda _: self, self, scheduler=scheduler)

    def step(self, frame):
        self.frames.append(frame)
        time.sleep(self.step_s)
        return []

    def finish(self):
        return []

    def view(self):
        return []

    def send(self, report):
        pass

    @property
    def status(self):
        return self.watch.status(time.monotonic())

    def sees(self, count=3, within_s=30):
        """Waits for so many more frames, and gives them."""
        seen = len(self.frames)
        until(lambda: len(self.frames) >= seen + count and self.status.watched, within_s)
        return self.frames[seen:]

    def loses(self):
        """Waits until it is lost, and gives the cause."""
        return until(lambda: (status := self.status).fault == "lost" and status.detail)


@contextmanager
def watching(url, **settings):
    watcher = Watcher(Camera(id="door", url=url, **settings))
    try:
        yield watcher
    finally:
        watcher.watch.stop()
        watcher.watch.join(time.monotonic() + 5)
